// Package figures sums up measurements, and prints them as Markdown tables.
package figures

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
)

// Sample is one measurement from each round. It must not be empty.
type Sample []float64

// Of takes one measurement from each result.
func Of[T any](results []T, measure func(T) float64) Sample {
	sample := make(Sample, len(results))
	for i, result := range results {
		sample[i] = measure(result)
	}
	return sample
}

// Median returns the middle value.
func (s Sample) Median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// Over divides round by round, so that a slow moment of the machine weighs on both sides.
func (s Sample) Over(other Sample) Sample {
	ratios := make(Sample, len(s))
	for i := range s {
		ratios[i] = s[i] / other[i]
	}
	return ratios
}

// Ratio gives the median of ratios, with the lowest and highest.
func Ratio(s Sample) string {
	if len(s) == 1 {
		return Number(s[0]) + "x"
	}
	return fmt.Sprintf("%sx (%s to %s)", Number(s.Median()), Number(slices.Min(s)), Number(slices.Max(s)))
}

// AtLeast says whether a ratio reaches a goal. A goal of 0 is none.
func AtLeast(goal, ratio float64) string { return verdict(goal, "x", ratio >= goal) }

// AtMost says whether a ratio keeps within a goal.
func AtMost(goal, ratio float64) string { return verdict(goal, "x or less", ratio <= goal) }

func verdict(goal float64, unit string, met bool) string {
	switch {
	case goal == 0:
		return ""
	case met:
		return fmt.Sprintf("%g%s: met", goal, unit)
	default:
		return fmt.Sprintf("%g%s: **missed**", goal, unit)
	}
}

// Number keeps three digits, or all of those before the point.
func Number(x float64) string {
	switch {
	case x >= 99.95:
		return Count(int(math.Round(x)))
	case x >= 9.995:
		return fmt.Sprintf("%.1f", x)
	case x >= 0.0995:
		return fmt.Sprintf("%.2f", x)
	default:
		return fmt.Sprintf("%.3f", x)
	}
}

// Count groups the digits of a number that is not negative.
func Count(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Count(n/1000), n%1000)
}

// Time gives seconds in the unit that suits them.
func Time(seconds float64) string {
	if seconds >= 1 {
		return Number(seconds) + " s"
	}
	return Number(seconds*float64(time.Second/time.Millisecond)) + " ms"
}

// Megabytes gives bytes in units of 2^20.
func Megabytes(bytes float64) string { return Number(bytes/(1<<20)) + " MiB" }
