// Package load finds packages and reads their files. Parsing is a separate step,
// so that a cached package never takes it.
package load

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
)

// ManifestName is the file that makes a directory a package with all below it.
const ManifestName = "package.archspace"

// Tree is where the names of files are looked up. The zero Tree is the working directory.
type Tree struct {
	// Dir stands in for the working directory.
	Dir string
	// Root, if set, is the top of a snapshot that Dir lies in. Names that lead out of
	// it are looked up from the real working directory.
	Root string
}

// Path returns where a name is on disk.
func (t Tree) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	path := filepath.Join(t.Dir, name)
	if t.Root != "" && !within(path, t.Root) {
		return name
	}
	return path
}

// within reports whether a clean path is dir or lies below it.
func within(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// IsSource reports whether a file's name is that of a source file.
func IsSource(name string) bool { return strings.HasSuffix(name, ".arch") }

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
