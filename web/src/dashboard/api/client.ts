import type { TypedDocumentNode } from "@graphql-typed-document-node/core";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type DocumentNode, print } from "graphql";
import { post } from "../../shared/session";

export interface Request {
  document: DocumentNode;
  variables: object;
}

/** A request, and how it is getting on. */
export interface Report<Data> {
  request: Request;
  result: UseQueryResult<Data>;
}

/** Throws on any error, so that half an answer is never drawn as a whole one. */
export async function ask<Data, Variables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: Variables,
  signal?: AbortSignal,
): Promise<Data> {
  const response = await post({ query: print(document), variables }, { signal }).catch((cause) => {
    throw new Error("The server cannot be reached.", { cause });
  });
  const answer: { data?: Data; errors?: { message: string }[] } = await response.json().catch(() => ({}));
  if (answer.errors || !answer.data) {
    throw new Error(answer.errors?.[0]?.message ?? `The server answered with HTTP status ${response.status}.`);
  }
  return answer.data;
}

export function useReport<Data, Variables extends object>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Report<Data> {
  const result = useQuery({
    queryKey: [print(document), variables],
    queryFn: ({ signal }) => ask(document, variables, signal),
  });
  return { request: { document, variables }, result };
}

export function graphiqlLink({ document, variables }: Request): string {
  return `/graphiql#${new URLSearchParams({ query: print(document), variables: JSON.stringify(variables, null, 2) })}`;
}
