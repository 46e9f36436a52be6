version: 2
project_name: petgen
dist: .dist

before:
  hooks:
    - sh -c 'mkdir -p .completions && for shell in bash zsh fish; do go run . completion $shell > .completions/petgen.$shell || exit 1; done'

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    tags: [urfave_cli_no_docs]
    ldflags: ["-s -w -X petgen/internal/cli.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs/*
      - src: .completions/*
        dst: completions
        strip_parent: true

checksum:
  name_template: checksums.txt
