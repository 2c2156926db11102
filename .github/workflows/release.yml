name: Release
on:
  push:
    tags: ['v*']
permissions:
  contents: read
jobs:
  test:
    uses: ./.github/workflows/test.yml

  package:
    needs: test
    strategy:
      matrix:
        include:
          - os: macos-latest
            app: release/mac-universal/Tidemark.app/Contents/MacOS/Tidemark
          - os: windows-latest
            app: release/win-unpacked/Tidemark.exe
          - os: ubuntu-latest
            app: release/linux-unpacked/tidemark
            display: xvfb-run --auto-servernum
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: '24'
          cache: npm
      - run: npm ci
      - run: npm run package
      - if: runner.os == 'macOS'
        run: codesign --verify --deep --strict release/mac-universal/Tidemark.app
      - name: Launch the packaged app
        run: ${{ matrix.display }} npx playwright test --project electron
        env:
          TIDEMARK_APP: ${{ matrix.app }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: release/Tidemark-*
          if-no-files-found: error

  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: installers
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" installers/* --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
