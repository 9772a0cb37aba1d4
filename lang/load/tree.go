// Package load finds packages and reads their files. Parsing is a separate step,
// so that a cached package never takes it.
package load

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ManifestName is the file that makes a directory a package with all below it.
const ManifestName = "package.archspace"

// Tree is where the names of files are looked up. The zero Tree is the working directory.
type Tree struct {
	// Dir stands in for the working directory.
	Dir string
	// Root, if set, is the top of a snapshot that Dir lies in, and Checkout is the real
	// path of the directory that it is a snapshot of.
	Root, Checkout string
}

// Path returns where a name is on disk. One that leads out of a snapshot is looked
// up from the real working directory, unless that leads back into the checkout.
func (t Tree) Path(name string) string {
	if path := filepath.Join(t.Dir, name); !filepath.IsAbs(name) && (t.Root == "" || within(path, t.Root)) {
		return path
	}
	if t.Root != "" {
		if rel, err := filepath.Rel(t.Checkout, RealPath(name)); err == nil && filepath.IsLocal(rel) {
			return filepath.Join(t.Root, rel)
		}
	}
	return name
}

// RealPath returns a name as an absolute path with no links in the part of it that exists.
func RealPath(name string) string {
	if !filepath.IsAbs(name) {
		workDir, _ := os.Getwd() // without one, the name stays as it is
		if resolved, err := filepath.EvalSymlinks(workDir); err == nil {
			name = filepath.Join(resolved, name)
		}
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(RealPath(parent), filepath.Base(name))
	}
	return name
}

// within reports whether a clean path is dir or lies below it.
func within(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// IsSource reports whether a file's name is that of a source file.
func IsSource(name string) bool { return strings.EqualFold(filepath.Ext(name), ".arch") }

func isSkipped(name string) bool {
	return name[0] == '.' || name[0] == '_' || name == "vendor" || name == "node_modules" || name == "testdata"
}

// reason strips the operation and the path from an error, which a diagnostic has already.
func reason(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
