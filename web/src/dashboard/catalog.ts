import { createContext, use } from "react";
import type { CatalogQuery } from "./api/generated";

export type Catalog = CatalogQuery["catalog"];

export const CatalogContext = createContext<Catalog | null>(null);

export const useCatalog = () => use(CatalogContext) as Catalog;
