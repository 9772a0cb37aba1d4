package flow

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"archlang/internal/testenv"
	"archlang/result"
)

// patience is how long a test waits for what never comes. No test that passes waits on the clock.
const patience = time.Minute

type point struct{ X, Y int }

// browser is one tab. Keys are spelt as package kb does, and an expression gives a string.
type browser interface {
	open(url string) error
	reload() error
	resize(width, height int) error
	evaluate(expression string) (string, error)
	press(keys string) error
	click(at point, times int) error
	drag(from, to point) error
}

func TestInChromium(t *testing.T) { playScenes(t, startChromium(t)) }

var inFirefox = flag.Bool("firefox", testenv.Required(), "play the scenes again in Firefox, as .ci/run does")

func TestInFirefox(t *testing.T) {
	if !*inFirefox {
		t.Skip("-firefox plays the same scenes in Firefox")
	}
	playScenes(t, startFirefox(t))
}

// playScenes uses the built command and a real browser, as a person does.
func playScenes(t *testing.T, tab browser) {
	binary := filepath.Join(t.TempDir(), "archlang")
	output, err := exec.Command("go", "build", "-o", binary, "archlang/cmd/archlang").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, scenes := range []map[string]func(*visit){walkScenes, saveScenes, routeScenes, pictureScenes, runScenes} {
		for name, scene := range scenes {
			t.Run(name, func(t *testing.T) {
				must(t, tab.resize(1400, 800))
				scene(&visit{modelFile: newModelFile(t, order), tab: tab, binary: binary})
			})
		}
	}
}

// visit is a browser's tab, and a model for the command to work on.
type visit struct {
	modelFile
	tab    browser
	binary string
}

func (v *visit) command(args ...string) *exec.Cmd {
	command := exec.Command(v.binary, args...)
	command.Dir, command.Stderr = v.dir(), os.Stderr
	command.Env = append(os.Environ(), "ARCHLANG_CACHE="+v.TempDir())
	return command
}

// check runs `archlang test`, which must pass.
func (v *visit) check() *result.Package {
	output, err := v.command("test", "--format", "json").Output()
	must(v.T, err)
	var document struct{ Packages []*result.Package }
	must(v.T, json.Unmarshal(output, &document))
	return document.Packages[0]
}

// start runs an `archlang flow`, which must in the end stop cleanly on Ctrl-C, and returns its URL.
func (v *visit) start(server *exec.Cmd) string {
	output, err := server.StdoutPipe()
	must(v.T, err)
	must(v.T, server.Start())
	v.Cleanup(func() {
		must(v.T, server.Process.Signal(os.Interrupt))
		must(v.T, server.Wait())
	})
	url, err := bufio.NewReader(output).ReadString('\n')
	must(v.T, err)
	return strings.TrimSpace(url)
}

func (v *visit) serve() { v.serveAt("") }

func (v *visit) serveAt(fragment string) {
	must(v.T, v.tab.open(v.start(v.command("flow", "--no-open"))+fragment))
}

// walk serves a model, and opens the walk of its process P.
func (v *visit) walk(text string) {
	v.write(text)
	v.serveAt("#package=.&process=P")
	v.see("#prompt h3", "")
}

// report opens the file that `archlang test --html` writes of a model that fails.
func (v *visit) report(flags ...string) { v.reportOf("test", flags...) }

func (v *visit) reportOf(command string, flags ...string) {
	run := v.command(append([]string{command, "--html", "report.html"}, flags...)...)
	output, _ := run.Output() // the exit code tells
	if run.ProcessState.ExitCode() != 1 {
		v.Fatalf("%v\n%s", run.ProcessState, output)
	}
	must(v.T, v.tab.open("file://"+filepath.ToSlash(filepath.Join(v.dir(), "report.html"))))
}

func (v *visit) reload() { must(v.T, v.tab.reload()) }

func (v *visit) press(keys ...string) { must(v.T, v.tab.press(strings.Join(keys, ""))) }

// prelude is what every expression can use.
const prelude = `
	const all = (selector, text = "") =>
		[...document.querySelectorAll(selector)].filter((e) => e.textContent.includes(text));
	const box = (selector, text) => all(selector, text)[0]?.getBoundingClientRect();
	const within = (a, b) => a?.width > 0 && b &&
		a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
	const middle = (b) => ({ X: Math.round(b.x + b.width / 2), Y: Math.round(b.y + b.height / 2) });`

// await waits until an expression is truthy, and returns its value as JSON.
func (v *visit) await(expression string) string {
	v.Helper()
	const wrapper = `(() => { %s; const value = (%s); return value ? JSON.stringify(value) : ""; })()`
	script := fmt.Sprintf(wrapper, prelude, expression)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		value, err := v.tab.evaluate(script)
		must(v.T, err)
		if value != "" {
			return value
		}
	}
	shown, _ := v.tab.evaluate("location.hash + document.body.innerText") // it only adds to the message
	v.Fatalf("this never holds: %s\nThe page shows: %s", expression, shown)
	return ""
}

// see waits until an element that a selector matches is shown, and holds a text.
func (v *visit) see(selector, text string) {
	v.Helper()
	v.await(fmt.Sprintf("all(%s, %s).some((e) => e.checkVisibility())", encode(selector), encode(text)))
}

func (v *visit) seeNo(selector string) {
	v.Helper()
	v.await(fmt.Sprintf("!all(%s).some((e) => e.checkVisibility())", encode(selector)))
}

// seeWithin waits until such an element lies wholly in sight in a pane.
func (v *visit) seeWithin(pane, selector, text string) {
	v.Helper()
	v.await(fmt.Sprintf("within(box(%s, %s), box(%s))", encode(selector), encode(text), encode(pane)))
}

// locate waits until the middle of such an element is what a pointer there would hit.
func (v *visit) locate(selector, text string) (at point) {
	v.Helper()
	// The last verdict and the first drawing both move things about.
	v.await(`!all("#totals", "being checked").length && !all("#coverage-share", "checking").length`)
	v.see("#index :is([aria-current], .chosen), #findings h1, #menu", "")
	find := fmt.Sprintf(`all(%s, %s).map((e) => {
		const at = middle(e.getBoundingClientRect());
		return e.contains(document.elementFromPoint(at.X, at.Y)) && at;
	}).find(Boolean)`, encode(selector), encode(text))
	// So does a pane that has just been filled, so the place must stay the same for a moment.
	found := v.await(find)
	for before := ""; found != before; found = v.await(find) {
		before = found
		time.Sleep(30 * time.Millisecond)
	}
	must(v.T, json.Unmarshal([]byte(found), &at))
	return at
}

func (v *visit) click(selector, text string) {
	v.Helper()
	must(v.T, v.tab.click(v.locate(selector, text), 1))
}

// enter types into a field, in place of what it holds.
func (v *visit) enter(selector string, keys ...string) {
	v.Helper()
	v.click(selector, "")
	v.see(selector+":focus", "")
	v.await("document.activeElement.select() ?? true")
	v.press(keys...)
}
