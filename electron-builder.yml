appId: app.tidemark.desktop
productName: Tidemark
artifactName: Tidemark-${version}-${os}-${arch}.${ext}
icon: build/icon.png
directories:
  output: release
  buildResources: build
# Every dependency is bundled into dist.
files:
  - dist/{main,preload,renderer}/**
npmRebuild: false
# The worker thread is loaded by plain Node, and shares chunks with the rest of dist/main.
asarUnpack:
  - dist/main/**
publish: null

fileAssociations:
  - ext: tidemark.json
    name: Tidemark pipeline
    mimeType: application/x-tidemark+json
    role: Editor

# macOS and Windows go by the last extension alone. There Tidemark joins the "Open with" list of
# JSON files, and leaves their default app as it is.
mac:
  category: public.app-category.developer-tools
  target:
    - target: dmg
      arch: universal
  fileAssociations:
    - ext: json
      name: JSON
      role: Editor
      rank: Alternate
win:
  target: nsis
nsis:
  include: build/open-with.nsh
linux:
  category: Development
  executableName: tidemark
  target: AppImage
