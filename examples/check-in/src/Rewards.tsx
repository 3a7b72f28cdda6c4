import type { ScreenFragment } from "./generated";

export function Rewards({ rewards }: { rewards: ScreenFragment["rewards"] }) {
  return (
    <section aria-label="Rewards">
      <header>
        <h2>{rewards.points} points</h2>
        <p>Freezes: {rewards.freezes}</p>
      </header>
      <ol className="ladder" aria-label="Points for each day in a row">
        {rewards.ladder.map((points, step) => (
          <li key={step} aria-current={step === rewards.ladderStep ? "step" : undefined}>
            <small>Day {step + 1}</small> +{points}
          </li>
        ))}
      </ol>
      {rewards.milestones.map(({ key, days, progress, points }) => (
        <label key={key} className="milestone">
          {progress} of {days} days
          <progress value={progress} max={days} /> +{points}
        </label>
      ))}
    </section>
  );
}
