# `make dist` runs this and publishes nothing. For a tag, .github/workflows/release.yml does.
version: 2
project_name: brainspike

before:
  hooks:
    - sh tools/prepare-release.sh

# `make dist` takes no version from a tag: with no remote, GoReleaser ignores tags.
snapshot:
  version_template: '{{ envOrDefault "VERSION" "0.1.0-dev" }}'

builds:
  - &build
    id: brainspike
    binary: brainspike
    main: ./host/cmd/brainspike
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    # gRPC's tracing is unused, and would add to every prompt's start-up.
    tags: [grpcnotrace]
    ldflags: ["-s -w -funcalign=16 -X github.com/brainspike/brainspike/internal/version.Number={{ .Version }}"]
  # Every other program is a link to one of these two.
  - { <<: *build, id: probes, binary: brainspike-bundle-probes, main: ./cmd/brainspike-bundle-probes }
  - { <<: *build, id: commands, binary: brainspike-bundle-commands, main: ./cmd/brainspike-bundle-commands }

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files:
      - { src: .build/release/links/*, strip_parent: true }
      - README.md
      - LICENSE
      - docs/*
      - .claude-plugin/marketplace.json
      - claude-plugin/**/*
      - { src: .build/release/completions/*, dst: completions }
      - { src: .build/release/man/*, dst: man/man1 }

nfpms:
  - formats: [deb]
    maintainer: The brainspike maintainers
    description: Points coding agents to what your memory layers already hold
    license: MIT
    section: devel
    recommends: [git]
    # The host finds the other binaries beside its real self, so only it is on PATH.
    bindir: /usr/lib/brainspike
    contents:
      - { src: .build/release/links, dst: /usr/lib/brainspike, type: tree }
      - { src: ../lib/brainspike/brainspike, dst: /usr/bin/brainspike, type: symlink }
      - { src: .build/release/man/*, dst: /usr/share/man/man1/ }
      - { src: .build/release/completions/brainspike, dst: /usr/share/bash-completion/completions/brainspike }
      - { src: .build/release/completions/_brainspike, dst: /usr/share/zsh/vendor-completions/_brainspike }
      - { src: .build/release/completions/brainspike.fish, dst: /usr/share/fish/vendor_completions.d/brainspike.fish }
      - { src: docs/*.md, dst: /usr/share/doc/brainspike/ }
      - { src: LICENSE, dst: /usr/share/doc/brainspike/copyright }
      - { src: .claude-plugin/marketplace.json, dst: /usr/share/brainspike/.claude-plugin/marketplace.json }
      - { src: claude-plugin, dst: /usr/share/brainspike/claude-plugin, type: tree }

checksum:
  name_template: checksums.txt

changelog:
  disable: true

# A maintainer adds the notes from CHANGELOG.md, and publishes it.
release:
  draft: true
  prerelease: auto
