// Each report is written once, as an operation whose one field is `cohort(where: $where)`.
// These turn it into the same report for several cohorts.
import type { TypedDocumentNode } from "@graphql-typed-document-node/core";
import { parse, print } from "graphql";

export type Operation<Cohort> = TypedDocumentNode<{ cohort: Cohort }, never>;

const field = "cohort(where: $where)";

function takeApart(operation: Operation<unknown>) {
  const [head = "", selection = ""] = print(operation).slice(0, -"}".length).split(field);
  return { head, selection };
}

/** For each value of the trait in `$trait`. */
export function splitByTrait<Cohort>(
  operation: Operation<Cohort>,
): TypedDocumentNode<{ cohort: { breakdown: { value: string | null; cohort: Cohort }[] } }, object> {
  const { head, selection } = takeApart(operation);
  const breakdown = `breakdown(trait: $trait) { value cohort ${selection} }`;
  return parse(`${head.replace("(", "($trait: String!, ")} ${field} { ${breakdown} } }`);
}

/** For each name, with its filter in the variable of that name. */
export function repeatFor<Cohort>(
  operation: Operation<Cohort>,
  names: string[],
): TypedDocumentNode<Record<string, Cohort>, object> {
  const { head, selection } = takeApart(operation);
  const variables = names.map((name) => `$${name}: CohortFilter`).join();
  const fields = names.map((name) => `${name}: cohort(where: $${name}) ${selection}`).join();
  return parse(`${head.replace("$where: CohortFilter", variables)} ${fields} }`);
}
