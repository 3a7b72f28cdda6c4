package rig

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/prometheus/procfs"
)

const startTimeout = 5 * time.Minute

// Process is a running program.
type Process struct {
	cmd    *exec.Cmd
	log    bytes.Buffer
	exited chan struct{}
	err    error
}

func start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, exited: make(chan struct{})}
	cmd.Stderr = &p.log
	if cmd.Stdout == nil {
		cmd.Stdout = &p.log
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

// startServer returns once ready succeeds.
func startServer(cmd *exec.Cmd, ready func() error) (*Process, error) {
	p, err := start(cmd)
	if err != nil {
		return nil, err
	}
	for timeout := time.After(startTimeout); ; {
		if err = ready(); err == nil {
			return p, nil
		}
		select {
		case <-time.After(5 * time.Millisecond):
			continue
		case <-p.exited:
		case <-timeout:
			p.Stop()
		}
		return nil, p.failure(cmp.Or(p.err, err))
	}
}

// Stop ends the process at once: none holds anything that must be saved.
func (p *Process) Stop() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

func (p *Process) failure(err error) error {
	log := p.log.Bytes()
	return fmt.Errorf("%s: %w\n%s", p.cmd, err, log[max(0, len(log)-2000):])
}

// Usage is what a process has taken so far.
type Usage struct {
	CPUSeconds float64
	// PeakBytes counts mapped files, and HeapBytes, which is the present figure, does not.
	PeakBytes, HeapBytes float64
}

// Usage reads /proc.
func (p *Process) Usage() (Usage, error) {
	proc, err := procfs.NewProc(p.cmd.Process.Pid)
	if err != nil {
		return Usage{}, err
	}
	stat, statErr := proc.Stat()
	status, statusErr := proc.NewStatus()
	return Usage{stat.CPUTime(), float64(status.VmHWM), float64(status.RssAnon)}, cmp.Or(statErr, statusErr)
}

// AwaitIdle returns once the process has all but stopped using the CPU.
func (p *Process) AwaitIdle() error {
	for last := -1.0; ; time.Sleep(100 * time.Millisecond) {
		usage, err := p.Usage()
		if err != nil || usage.CPUSeconds == last {
			return err
		}
		last = usage.CPUSeconds
	}
}

// Finished is what a command took.
type Finished struct {
	Seconds, CPUSeconds float64
	// PeakHeapBytes is the highest of samples taken every 20 ms, and 0 if it ended before the first.
	PeakHeapBytes float64
}

// Run runs a command that must succeed.
func Run(cmd *exec.Cmd) (Finished, error) {
	began := time.Now()
	p, err := start(cmd)
	if err != nil {
		return Finished{}, err
	}
	var finished Finished
	for sample := time.Tick(20 * time.Millisecond); ; {
		select {
		case <-sample:
			if usage, err := p.Usage(); err == nil {
				finished.PeakHeapBytes = max(finished.PeakHeapBytes, usage.HeapBytes)
			}
		case <-p.exited:
			finished.Seconds = time.Since(began).Seconds()
			if p.err != nil {
				return Finished{}, p.failure(p.err)
			}
			finished.CPUSeconds = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			return finished, nil
		}
	}
}

// command leaves out most of the caller's environment, which could point a program at a real store.
func command(ctx context.Context, program string, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + os.TempDir()}, env...)
	return cmd
}

func loopback(port string) string { return net.JoinHostPort("127.0.0.1", port) }
