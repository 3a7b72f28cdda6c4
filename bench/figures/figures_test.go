package figures

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRatiosAreTakenRoundByRound(t *testing.T) {
	ratios := Sample{10, 90, 8, 30}.Over(Sample{5, 30, 8, 5})
	require.Equal(t, "2.50x (1.00 to 6.00)", Ratio(ratios))
	require.Equal(t, "2.5x: met", AtLeast(2.5, ratios.Median()))
	require.Equal(t, "3x: **missed**", AtLeast(3, ratios.Median()))
	require.Equal(t, "2x or less: **missed**", AtMost(2, ratios.Median()))
}

func TestNumbersKeepThreeDigits(t *testing.T) {
	require.Equal(t, "1,002,003", Number(1002003.2))
	require.Equal(t, "100", Number(99.96))
	require.Equal(t, "0.63 ms", Time(0.00063))
	require.Equal(t, "12.3 s", Time(12.34))
}

func TestTablePrintsItsHeadOnceAndOnlyWithARow(t *testing.T) {
	var out strings.Builder
	table := NewTable(&out, "Caption.", "A", "B")
	require.Empty(t, out.String())
	table.Row("1", "2")
	table.Row("3", "4")
	require.Equal(t, "\nCaption.\n\n| A | B |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n", out.String())
}
