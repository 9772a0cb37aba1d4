package report

import (
	"os"
	"path/filepath"
)

// Paths spells file names as code hosts want them: from the root of the repository.
type Paths struct{ workDir, root string }

// FindPaths looks for the repository around the working directory. Without one,
// names stay relative to the working directory.
func FindPaths() Paths {
	workDir, err := os.Getwd()
	if err != nil {
		return Paths{}
	}
	for dir := workDir; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return Paths{workDir, dir}
		}
		if filepath.Dir(dir) == dir {
			return Paths{workDir, workDir}
		}
	}
}

func (p Paths) fromRoot(name string) string {
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.workDir, path)
	}
	if rel, err := filepath.Rel(p.root, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}
