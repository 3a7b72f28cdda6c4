import { useApolloClient, useMutation, useQuery } from "@apollo/client/react";
import { useEffect, useState } from "react";
import { Day, Month } from "./Calendar";
import { CheckInDocument, MakeUpDocument, MonthDocument, type ResultFragment, SignInDocument } from "./generated";
import { Rewards } from "./Rewards";

const { timeZone } = Intl.DateTimeFormat().resolvedOptions();

function describe(result: ResultFragment | undefined, success: string) {
  const points = result?.granted.reduce((total, grant) => total + grant.points, 0);
  return result?.userError?.message ?? (points ? `${success} +${points} points` : success);
}

export function CheckIn() {
  const client = useApolloClient();
  const { data, error } = useQuery(CheckInDocument);
  const [message, setMessage] = useState("");
  const options = { refetchQueries: [MonthDocument], onError: (error: Error) => setMessage(error.message) };
  const [signIn, signingIn] = useMutation(SignInDocument, {
    ...options,
    onCompleted: (data) => setMessage(describe(data.signIn, "Signed in.")),
  });
  const [makeUp] = useMutation(MakeUpDocument, {
    ...options,
    onCompleted: (data) => setMessage(describe(data.makeUp, "Day made up.")),
  });

  // The server says when the user's day turns over, so the page does no date arithmetic.
  const nextDayAt = data?.me.nextDayAt;
  useEffect(() => {
    if (!nextDayAt) return;
    const isDue = () => Date.now() >= Date.parse(nextDayAt);
    const timer = setInterval(() => isDue() && client.refetchQueries({ include: "active" }), 10_000);
    return () => clearInterval(timer);
  }, [nextDayAt, client]);

  if (error) return <p role="alert">{error.message}</p>;
  if (!data) return <p>Loading…</p>;
  const { today, signedIn, streak, week, rewards } = data.me;
  const onMakeUp = (date: string) => makeUp({ variables: { date } });

  return (
    <>
      <section className="hero" aria-label="This week">
        <h1>{streak.current}-day streak</h1>
        <p>{streak.atRisk ? "Sign in today to keep it." : `Your best is ${streak.longest}.`}</p>
        <ol className="days">
          {week.days.map((day) => (
            <Day key={day.date} day={day} label={{ weekday: "short" }} onMakeUp={onMakeUp} />
          ))}
        </ol>
        <button
          type="button"
          className="primary"
          disabled={signedIn || signingIn.loading}
          onClick={() => signIn({ variables: { timeZone } })}
        >
          {signedIn ? "Come back tomorrow" : "Sign in"}
        </button>
        <output>{message}</output>
      </section>
      <Rewards rewards={rewards} />
      <Month today={today} week={week.days} rewards={rewards} onMakeUp={onMakeUp} />
    </>
  );
}
