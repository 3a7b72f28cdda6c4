// Runs a report on the cohort in the address, split by its breakdown if it has one.
import type { TypedDocumentNode } from "@graphql-typed-document-node/core";
import { useQuery } from "@tanstack/react-query";
import { print } from "graphql";
import { useAddress } from "../address";
import { useCatalog } from "../catalog";
import { allOf, toFilter } from "../conditions";
import { ask, type Report, type Request } from "./client";
import { type CohortFilter, SizeDocument } from "./generated";
import { type Operation, repeatFor, splitByTrait } from "./rewrite";

/** As many series as a chart can tell apart. */
export const maxParts = 8;

export interface Parts<Cohort> {
  /** Undefined without a breakdown: the one part is then the whole cohort. */
  trait?: string;
  parts: { label: string; cohort: Cohort }[];
  /** How many smaller parts were left out. */
  omitted?: number;
  /** The request that gave the parts, where it depended on an earlier answer. */
  request?: Request;
}

type SplitVariables = { where?: CohortFilter; trait: string };

const labelOf = (value: string | null) => value ?? "(not set)";

async function everyPartOf<Cohort>(whole: Operation<Cohort>, variables: SplitVariables, signal: AbortSignal) {
  return (await ask(splitByTrait(whole), variables, signal)).cohort.breakdown;
}

/** A breakdown is priced by all of a trait's values, so the largest parts are asked for by name. */
async function largestPartsOf<Cohort>(
  whole: Operation<Cohort>,
  { where, trait, ...own }: SplitVariables,
  signal: AbortSignal,
): Promise<Parts<Cohort>> {
  const values = (await everyPartOf(SizeDocument, { where, trait }, signal)).map(({ value }) => value);
  const largest = values.slice(0, maxParts);
  if (largest.length === 0) return { trait, parts: [] };

  const unset = { not: { trait: { key: trait, in: values.filter((value) => value !== null) } } };
  const filters = largest.map((value) => allOf(where, value === null ? unset : { trait: { key: trait, in: [value] } }));
  const names = largest.map((_, index) => `part${index + 1}`);
  const document = repeatFor(whole, names);
  const variables = { ...own, ...Object.fromEntries(names.map((name, index) => [name, filters[index]])) };
  const cohorts = Object.values(await ask(document, variables, signal));
  return {
    trait,
    parts: cohorts.map((cohort, index) => ({ label: labelOf(largest[index] ?? null), cohort })),
    omitted: values.length - largest.length,
    request: { document, variables },
  };
}

export function useWhere(also?: CohortFilter): CohortFilter | undefined {
  const { cohort, match } = useAddress();
  return allOf(toFilter(cohort, match), also);
}

export function useCohortReport<Cohort, Variables extends { where?: CohortFilter | null }>(
  whole: TypedDocumentNode<{ cohort: Cohort }, Variables>,
  own: NoInfer<Variables>,
  { everyPart = false } = {},
): Report<Parts<Cohort>> {
  const { breakdown: trait } = useAddress();
  const values = useCatalog().traits.find(({ key }) => key === trait)?.values ?? [];
  const variables = { ...own, where: useWhere(own.where ?? undefined), trait };
  const result = useQuery({
    queryKey: [print(whole), variables, everyPart],
    queryFn: async ({ signal }): Promise<Parts<Cohort>> => {
      if (!trait) return { parts: [{ label: "Users", cohort: (await ask(whole, variables, signal)).cohort }] };
      if (!everyPart && values.length > maxParts) return largestPartsOf(whole, { ...variables, trait }, signal);
      const parts = await everyPartOf(whole, { ...variables, trait }, signal);
      return { trait, parts: parts.map(({ value, cohort }) => ({ label: labelOf(value), cohort })) };
    },
  });
  return { request: result.data?.request ?? { document: trait ? splitByTrait(whole) : whole, variables }, result };
}
