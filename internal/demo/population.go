package demo

import (
	"math"
	"math/rand/v2"
	"time"

	"punchcard/internal/date"
)

// Population is a seeded crowd of users, numbered from 0 in order of arrival. Each user is worked
// out alone, so a crowd of any size needs no memory.
type Population struct {
	Seed  uint64
	Users int
	Days  date.Range
	// Loyal users are all there on the first day, and never leave.
	Loyal bool
}

// User is what one member of a population did, and who they are.
type User struct {
	SignIns date.Set
	// Events holds the days of each of eventNames, and Traits the place of a value in each of traits.
	Events [len(eventNames)]date.Set
	Traits [len(traits)]int
}

var eventNames = [...]string{"purchase", "share"}

// Each trait's values run from common to rare.
var traits = [...]struct {
	key    string
	values []string
}{
	{"country", []string{"US", "IN", "BR", "DE", "JP", "GB", "FR", "NG"}},
	{"plan", []string{"free", "plus", "pro"}},
	{"platform", []string{"android", "ios", "web"}},
}

// The shape of a population. Over 90 days it makes about 11.8 sign-ins a user.
const (
	// growth below 1 makes each day bring more new users than the day before.
	growth = 0.8
	// Habits are chances of signing in on a day. The higher habitSkew, the fewer are strong.
	weakestHabit, habitSkew = 0.06, 1.6
	// Half of the users with the strongest habit leave within this many days; others go sooner.
	medianStay = 107
)

// User returns the user with that number, who has at least one sign-in.
func (p Population) User(n int) User {
	random := rand.New(rand.NewPCG(p.Seed, scatter(n)))
	habit := weakestHabit + (1-weakestHabit)*math.Pow(random.Float64(), habitSkew)

	var user User
	// Keen users are likelier to pay, so that a breakdown by plan shows a difference.
	plan := pick(random, len(traits[1].values), 9-7*habit)
	user.Traits = [...]int{pick(random, len(traits[0].values), 2), plan, pick(random, len(traits[2].values), 1.4)}
	eventChances := [...]float64{0.02 + 0.05*float64(plan), 0.06}

	stay := p.stay(n, habit, random)
	weekendHabit := math.Pow(habit, 1.6)
	weekday := stay.From.Time().Weekday()
	for d := stay.From; d <= stay.To; d, weekday = d+1, (weekday+1)%7 {
		chance := habit
		if weekday == time.Saturday || weekday == time.Sunday {
			chance = weekendHabit
		}
		if d > stay.From && random.Float64() >= chance {
			continue
		}
		user.SignIns.Add(d)
		for event, chance := range eventChances {
			if random.Float64() < chance {
				user.Events[event].Add(d)
			}
		}
	}
	return user
}

// stay returns the days from a user's arrival until they leave. Stays have a long tail.
func (p Population) stay(n int, habit float64, random *rand.Rand) date.Range {
	if p.Loyal {
		return p.Days
	}
	arrival := p.Days.From + date.Date(float64(p.Days.Len())*math.Pow(float64(n)/float64(p.Users), growth))
	odds := 1/(1-random.Float64()) - 1
	length := min(medianStay*habit*odds, float64(p.Days.To-arrival))
	return date.Range{From: arrival, To: arrival + date.Date(length)}
}

// pick returns a number below n. The higher the skew, the likelier the low ones.
func pick(random *rand.Rand, n int, skew float64) int {
	return int(float64(n) * math.Pow(random.Float64(), skew))
}

// scatter keeps the generators of neighbouring users from starting alike.
func scatter(n int) uint64 { return uint64(n) * 0x9e3779b97f4a7c15 }
