package figures

import (
	"fmt"
	"io"
	"strings"
)

// Table prints each row as it is measured, so that a run that is cut short leaves what it has.
type Table struct {
	out io.Writer
	// head is printed with the first row.
	head string
}

// NewTable returns a table that prints nothing until it has a row.
func NewTable(out io.Writer, caption string, columns ...string) *Table {
	return &Table{out, "\n" + caption + "\n\n" + line(columns) + strings.Repeat("|---", len(columns)) + "|\n"}
}

// Row prints one row.
func (t *Table) Row(cells ...string) {
	fmt.Fprint(t.out, t.head, line(cells))
	t.head = ""
}

func line(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
