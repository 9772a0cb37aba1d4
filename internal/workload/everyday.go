package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Everyday writes a short process such as a team writes for a durable workflow, and some proofs of it, true or
// false. No loop of theirs is open. Its long deadlines and its large limits are divided by a scale, so that a test
// can search all the states.
func Everyday(seed uint64, neverLate bool, scale int) (process string, tests []string) {
	e := &workflows{Rand: rand.New(rand.NewPCG(seed, 0)), neverLate: neverLate, scale: scale}
	shapes := []func() string{
		e.sequence, e.saga, e.saga, e.poll, e.pages, e.heartbeat, e.subscription,
		e.transfer, e.bookings, e.fanOut, e.webhooks, e.approval,
	}
	body := shapes[e.IntN(len(shapes))]()
	if e.IntN(4) > 0 {
		arms := []string{"", "", " else { > Ops.alert }", " catch { > Ops.alert; rethrow }"}
		body = fmt.Sprintf("try within %s {\n%s}%s\n", e.long(), body, e.oneOf(arms...))
	}
	for range 5 {
		given := e.oneOf("loops end", "loops end", "loops end; finish", "loops end; fail", "loops end; faults <= 3",
			fmt.Sprint("loops end; faults <= ", 2+100/scale))
		tests = append(tests, fmt.Sprintf("test \"t\" of P { given { %s } then { %s } }\n", given, e.check()))
	}
	return "process P {\n" + body + "}\n", tests
}

type workflows struct {
	*rand.Rand
	neverLate bool
	scale     int
	calls     []string
}

func (e *workflows) oneOf(texts ...string) string { return texts[e.IntN(len(texts))] }

func (e *workflows) long() string {
	hours := []int{1, 6, 24, 72}[e.IntN(4)]
	return fmt.Sprint(max(1, hours*3600/e.scale), "s")
}

// activity writes a call with a policy for retries, and often a deadline for each attempt.
func (e *workflows) activity(name string) string {
	e.calls = append(e.calls, name)
	call, except := "> "+name+e.oneOf("", " idempotent", " idempotent")+e.oneOf("", "", " takes 200ms"), ""
	if e.IntN(3) == 0 {
		call, except = call+" may refuse invalid", " except invalid"
	}
	if e.neverLate {
		call += " never late"
	}
	if e.IntN(4) > 0 {
		call = "try within " + e.oneOf("10s", "30s", "1m") + " { " + call + " }"
	}
	backoff := e.oneOf("1s times 2 up to 1m", "1s times 2 up to 100s", "5s", "10s times 2 up to 10m")
	attempts := e.oneOf("", "", "", "", " 3", " 3", " 5", " 10", fmt.Sprint(" ", 2+100/e.scale), " 99999999")
	return fmt.Sprintf("retry%s%s backoff %s { %s }", attempts, except, backoff, call)
}

func (e *workflows) stages(stage func(i int) string) string {
	var text strings.Builder
	for i := range 2 + e.IntN(2) {
		text.WriteString(stage(i) + "\n")
	}
	return text.String()
}

func (e *workflows) sequence() string {
	return e.stages(func(i int) string { return e.activity(fmt.Sprintf("S%d.run", i)) })
}

func (e *workflows) saga() string {
	unwind := e.oneOf("unwind", "unwind always")
	stages := e.stages(func(i int) string {
		book, cancel := e.activity(fmt.Sprintf("S%d.book", i)), e.activity(fmt.Sprintf("S%d.cancel", i))
		return fmt.Sprintf("%s %s { %s }", book, unwind, cancel)
	})
	return "saga {\n" + stages + "> Card.capture\n}\n"
}

func (e *workflows) poll() string {
	const text = "%s\nloop { %s; if ready: break; await %s }\n%s\n"
	start, status := e.activity("Job.start"), e.activity("Job.status")
	return fmt.Sprintf(text, start, status, e.oneOf("10s", "1m"), e.activity("Job.fetch"))
}

func (e *workflows) pages() string {
	const text = "while \"more pages\" {\n%s\neach rows max %d { %s }\nawait 1s\n}\n"
	return fmt.Sprintf(text, e.activity("Db.read"), 2+e.IntN(3), e.activity("Db.write"))
}

func (e *workflows) heartbeat() string {
	const text = "%s\ntry { parallel until failure {\n{ %s }\n{ while working { await 30s; %s } }\n} } finally { %s }\n"
	take, run := e.activity("Lock.take"), e.activity("Job.run")
	return fmt.Sprintf(text, take, run, e.activity("Lock.renew"), e.activity("Lock.free"))
}

func (e *workflows) subscription() string {
	const text = "try { loop {\ntry { %s } catch { if overdue: fail unpaid; set overdue }\n" +
		"%s\nawait 1h\n} } on User.cancels { %s }\n"
	return fmt.Sprintf(text, e.activity("Bank.charge"), e.activity("Mail.receipt"), e.activity("Mail.bye"))
}

func (e *workflows) transfer() string {
	const text = "%s\ntry { %s } catch { %s; rethrow }\n"
	return fmt.Sprintf(text, e.activity("A.withdraw"), e.activity("B.deposit"), e.activity("A.refund"))
}

func (e *workflows) bookings() string {
	branches := e.stages(func(i int) string {
		book, cancel := e.activity(fmt.Sprintf("S%d.book", i)), e.activity(fmt.Sprintf("S%d.cancel", i))
		return fmt.Sprintf("{ %s unwind always { %s } }", book, cancel)
	})
	const text = "saga {\nparallel %s{\n%s}\n%s\n}\n"
	return fmt.Sprintf(text, e.oneOf("", "until failure "), branches, e.activity("Card.capture"))
}

func (e *workflows) fanOut() string {
	start, stop := e.activity("Cloud.start"), e.activity("Cloud.stop")
	if e.IntN(2) == 0 {
		stop = "if Cloud.start applied { " + stop + " }"
	}
	round := fmt.Sprintf("%s unwind always { %s }", start, stop)
	if e.IntN(2) == 0 {
		round += fmt.Sprintf("\nloop { %s; if healthy: break; await 10s }", e.activity("Cloud.health"))
	}
	most := e.oneOf("", " max 3", fmt.Sprint(" max ", 2+8/e.scale))
	const text = "saga {\nparallel %seach servers%s {\n%s\n}\n%s\n}\n"
	return fmt.Sprintf(text, e.oneOf("", "until failure "), most, round, e.activity("Balancer.enable"))
}

func (e *workflows) webhooks() string {
	const text = "%seach subscribers max %d {\ntry { try within %s { %s } } catch { %s }\n}\n"
	post, park := e.activity("Hook.post"), e.activity("Dlq.put")
	return fmt.Sprintf(text, e.oneOf("", "", "parallel "), 2+e.IntN(4), e.long(), post, park)
}

func (e *workflows) approval() string {
	const text = "%s\nloop {\nawait Manager.decides within %s else { %s; continue }\nbreak\n}\n" +
		"if approved { %s } else { %s }\n"
	ask, remind := e.activity("Mail.ask"), e.activity("Mail.remind")
	return fmt.Sprintf(text, ask, e.oneOf("1h", "4h"), remind, e.activity("Bank.pay"), e.activity("Mail.decline"))
}

func (e *workflows) check() string {
	first := e.IntN(len(e.calls) - 1)
	early, late := e.calls[first], e.calls[first+1+e.IntN(len(e.calls)-first-1)]
	return e.oneOf(
		late+" only after "+early, late+" only after "+early+" ok", early+" never after "+late,
		early+" ok leads to "+late+" attempted", late+" ok only after "+early+" applied paired",
		early+" applied happens <= 1", late+" ok happens <= 1", late+" never",
		fmt.Sprint(early, " happens <= ", 3+50/e.scale), fmt.Sprint(late, " happens <= ", 3+3000/e.scale),
		"time total <= "+e.long(), "time total <= "+e.long(),
	)
}
