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
# Child processes are loaded by plain Node, and share chunks with the rest of dist/main.
asarUnpack:
  - dist/main/**
publish: null

# macOS and Windows go by the last extension alone. There Tidemark joins the "Open with" list of
# JSON files, and leaves their default app as it is.
mac:
  category: public.app-category.developer-tools
  # Ad hoc: with no signature at all, macOS calls a download damaged.
  identity: '-'
  # Only notarising needs it, and it refuses libraries that are signed ad hoc.
  hardenedRuntime: false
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
  # In a `fileAssociations` entry, an extension with a dot would be skipped.
  mimeTypes: [application/x-tidemark+json]
  extraFiles:
    - from: build/mime.xml
      to: usr/share/mime/packages/tidemark.xml
appImage:
  # The default is --no-sandbox.
  executableArgs: []
