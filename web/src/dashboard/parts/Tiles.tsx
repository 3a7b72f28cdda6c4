export interface Tile {
  name: string;
  value: string;
  detail?: string | null;
}

export function Tiles({ tiles }: { tiles: Tile[] }) {
  return (
    <dl className="tiles">
      {tiles.map(({ name, value, detail }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd className="figure">{value}</dd>
          {detail && <dd className="hint">{detail}</dd>}
        </div>
      ))}
    </dl>
  );
}
