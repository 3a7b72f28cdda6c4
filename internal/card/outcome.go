package card

import (
	"fmt"

	"punchcard/internal/date"
)

// Refusal is the rules saying no, in words fit for the user: the API's UserError.
type Refusal struct {
	Code    RefusalCode
	Message string
}

// RefusalCode names a refusal as in the API.
type RefusalCode string

// The refusals.
const (
	AlreadySignedIn     RefusalCode = "ALREADY_SIGNED_IN"
	NotSignedIn         RefusalCode = "NOT_SIGNED_IN"
	DayNotMissed        RefusalCode = "DAY_NOT_MISSED"
	OutsideMakeUpWindow RefusalCode = "OUTSIDE_MAKE_UP_WINDOW"
	NoMakeUpsLeft       RefusalCode = "NO_MAKE_UPS_LEFT"
	NotEnoughPoints     RefusalCode = "NOT_ENOUGH_POINTS"
	NotEnoughFreezes    RefusalCode = "NOT_ENOUGH_FREEZES"
	TooManyFreezes      RefusalCode = "TOO_MANY_FREEZES"
	ZoneChangedTooSoon  RefusalCode = "ZONE_CHANGED_TOO_SOON"
)

var refusalMessages = map[RefusalCode]string{
	AlreadySignedIn:     "You have already signed in for that day.",
	NotSignedIn:         "There is no sign-in on that day.",
	DayNotMissed:        "Only a missed day can be made up.",
	OutsideMakeUpWindow: "That day is too long ago to make up.",
	NoMakeUpsLeft:       "You have no make-ups left this month.",
	NotEnoughPoints:     "You do not have enough points.",
	NotEnoughFreezes:    "You do not have enough freezes.",
	TooManyFreezes:      "You cannot hold that many freezes.",
	ZoneChangedTooSoon:  fmt.Sprintf("Your time zone or day start can change once in %.0f hours.", clockChangeInterval.Hours()),
}

// Outcome is what a rule decided.
type Outcome struct {
	// Changed says that the card must be stored. A sign-in that is refused may still change the zone.
	Changed bool
	Refusal *Refusal
	// Date is the day that the request was for.
	Date   date.Date
	Grants []Grant
}

func refused(code RefusalCode, day date.Date) Outcome {
	return Outcome{Refusal: &Refusal{code, refusalMessages[code]}, Date: day}
}
