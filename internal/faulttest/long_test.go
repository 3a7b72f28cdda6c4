//go:build unix && long

package faulttest

const (
	rounds = 8
	stride = 500
)
