# Go's way of naming packages.

- id: go-package-path
  say: Go takes <path> for an import path. The folder is <found>.
  why: Only a path that starts with `./` or `../` names a folder to Go.
  after:
    program: go
    output: '/package (?<path>\S+) is not in (std|GOROOT)/'
    test: package-is-folder
  examples:
    - run: go test internal/cart
      prints: package internal/cart is not in std (/usr/lib/go/src/internal/cart)
      if: { file: internal/cart }
      says: "`./internal/cart`"
    - run: go build .
      prints: "main.go:3:8: package internal/cart is not in std (/usr/lib/go/src/internal/cart)"
      if: { file: internal/cart }
      acts: false
