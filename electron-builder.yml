appId: app.countersign.console
directories:
  output: release
  buildResources: scripts/package
icon: resources/icon.png
artifactName: countersign-${version}-${os}-${arch}.${ext}
publish: null

files:
  - dist/electron/**
  - dist/renderer/**
  - resources/*.png
  # Every other package is already inside the bundles.
  - '!node_modules/**'
  - node_modules/keytar/{package.json,LICENSE.md,lib/*.js,build/Release/keytar.node}
  - node_modules/{tiny-secp256k1,uint8array-tools}/**
asarUnpack: '**/*.node'
extraResources:
  - { from: LICENSE, to: LICENSE.txt }
  - { from: dist/THIRD-PARTY-LICENSES.txt, to: THIRD-PARTY-LICENSES.txt }
# keytar uses Node-API, so the binary that was built for Node also loads in Electron.
npmRebuild: false

# Defaults differ between Electron's versions, so all are spelled out. scripts/package/fuses.js reads them back.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  loadBrowserProcessSpecificV8Snapshot: false
  # There are no cookies, and encrypting them would add a keychain prompt.
  enableCookieEncryption: false
  # Flipping a fuse breaks Electron's own signature, without which Apple silicon refuses to run it.
  resetAdHocDarwinSignature: true

linux:
  # `countersign` is the command for agents and relays.
  executableName: countersign-console
  # scripts/package/linux.js makes the tar.gz and the .deb from this folder, with the system's own tools.
  target: dir

mac:
  target: [dmg, zip]
  category: public.app-category.developer-tools
  hardenedRuntime: true

win:
  target: nsis
