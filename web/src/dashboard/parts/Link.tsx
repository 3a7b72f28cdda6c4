import type { ComponentProps, MouseEvent } from "react";
import { type Address, go, toHref, useLasting } from "../address";

export function Link({ to, ...rest }: { to: Address } & ComponentProps<"a">) {
  function follow(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
    scrollTo(0, 0);
  }
  return <a href={toHref(to)} onClick={follow} {...rest} />;
}

export function UserLink({ id }: { id: string }) {
  const lasting = useLasting();
  return (
    <Link className="user-id" to={{ view: "user", id, ...lasting }}>
      <bdi>{id}</bdi>
    </Link>
  );
}
