// Command release builds archives of archlang for Linux, macOS and Windows, and a
// file of their checksums. Run it from the root of the repository:
//
//	go run ./cmd/release -version 1.0.0
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	version   = flag.String("version", "dev", "the `VERSION` that the binaries report")
	out       = flag.String("out", "dist", "write the archives to `DIR`")
	platforms = flag.String("platforms", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64", "build for `OS/ARCH,…`")
)

func main() {
	flag.Parse()
	if err := release(); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release() error {
	if err := os.MkdirAll(*out, 0o777); err != nil {
		return err
	}
	var sums []byte
	for platform := range strings.SplitSeq(*platforms, ",") {
		system, arch, _ := strings.Cut(platform, "/")
		name, archive, err := build(system, arch)
		if err == nil {
			err = os.WriteFile(filepath.Join(*out, name), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(*out, name))
	}
	return os.WriteFile(filepath.Join(*out, "SHA256SUMS"), sums, 0o666)
}

// build returns an archive of one directory, with the binary, the manual and the examples.
func build(system, arch string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "archlang-release-")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	name = fmt.Sprintf("archlang_%s_%s_%s", *version, system, arch)
	dir := filepath.Join(stage, name)
	readme, err := os.ReadFile("README.md")
	err = errors.Join(err,
		os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")),
		os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("examples")),
		os.WriteFile(filepath.Join(dir, "README.md"), readme, 0o666))
	if err != nil {
		return "", nil, err
	}
	compile := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+*version, "-o", dir, "./cmd/archlang")
	compile.Env, compile.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}
	if system == "windows" {
		archive, err = zipped(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarred(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

func zipped(files fs.FS) ([]byte, error) {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	err := errors.Join(w.AddFS(files), w.Close())
	return data.Bytes(), err
}

func tarred(files fs.FS) ([]byte, error) {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	w := tar.NewWriter(compressed)
	err := errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	return data.Bytes(), err
}
