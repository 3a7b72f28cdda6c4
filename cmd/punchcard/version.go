package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"punchcard/internal/store"
)

// version is set by scripts/dist. Other builds have the one that Go took from git.
var version string

type versionCommand struct{}

func (*versionCommand) Run() error {
	build, _ := debug.ReadBuildInfo()
	_, err := fmt.Printf("punchcard %s, store format %d, %s %s/%s\n",
		cmp.Or(version, build.Main.Version), store.FormatVersion, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
