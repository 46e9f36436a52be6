//go:build !linux

package fsguard

import "github.com/spf13/afero"

func startWriteback(afero.File) {}
