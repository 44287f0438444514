export const STYLE = `
* { box-sizing: border-box; margin: 0; min-width: 0; }
html { font: 15px / 1.5 Inter, system-ui, sans-serif; color: #16201f; background: #f3f5f5; print-color-adjust: exact; }
main { max-width: 872px; margin: 32px auto; padding: 48px 56px; background: #fff; border: 1px solid #dde2e2; border-radius: 10px; overflow-wrap: anywhere; }
h1, h2, h3, h4, h5, summary { line-height: 1.25; font-weight: 650; }
h1 { font-size: 28px; letter-spacing: -0.02em; }
h2 { font-size: 20px; letter-spacing: -0.01em; }
h3 { font-size: 16px; }
h4, h5 { font-size: 15px; }
hgroup { break-after: avoid; }
hgroup p, .quiet, .legend, th, small, .texts b { color: #5a6866; font-size: 13px; }
hgroup:has(h4, h5) { display: flex; gap: 10px; align-items: baseline; }
hgroup:has(h4, h5) p { flex: none; }
section > * + *, details > * + * { margin-top: 14px; }
section > section, details { margin-top: 26px; }
main > section > section { margin-top: 36px; padding-top: 28px; border-top: 1px solid #dde2e2; }
summary { color: #0d7d72; cursor: pointer; }
.figures { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 24px; }
.figures p { flex: 1 1 120px; padding: 14px 16px; background: #f3f5f5; border-radius: 8px; color: #5a6866; font-size: 13px; }
.figures b { display: block; color: #16201f; font-size: 26px; line-height: 1.2; }
.alarm, .calm { padding: 12px 16px; border-left: 4px solid #0d7d72; background: #edf7f5; }
.alarm { border-color: #c97a00; background: #fdf4e3; }
svg { display: block; width: 100%; height: auto; overflow: visible; font-family: inherit; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-top: 8px; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 0 6px 16px; border-bottom: 1px solid #dde2e2; text-align: right; white-space: nowrap; }
th { font-weight: 500; }
tr > :first-child { padding-left: 0; text-align: left; white-space: normal; }
.texts { display: flex; gap: 24px; }
hgroup + .texts { margin-top: 4px; }
.texts > div { flex: 1; }
.texts b { font-weight: 500; }
.texts ul { padding: 0; list-style: none; }
.texts li { display: flex; justify-content: space-between; gap: 12px; padding: 5px 0; border-top: 1px solid #e9eded; font-size: 14px; }
small { flex: none; font-variant-numeric: tabular-nums; }
figure, tr, .texts, .alarm { break-inside: avoid; }
@media screen and (max-width: 700px) {
  main { margin: 0; padding: 24px 16px; border: 0; border-radius: 0; }
  .texts { flex-direction: column; gap: 8px; }
  figure { overflow-x: auto; }
  svg { min-width: 600px; }
}
@page { margin: 16mm; }
@media print {
  html { background: none; }
  main { max-width: none; margin: 0; padding: 0; border: 0; zoom: 0.88; }
}
`;
