// Jev's answers to some rows of the public sets were published. They are compared with, and never learned from.
const figures = ({ accuracy, ece }) => `${accuracy.toFixed(3)} (calibration error ${ece.toFixed(3)})`;

/** Prints what a report of `sayso eval` says of the rows that have Jev's answer, if any do. */
export function showBesideJev({ recorded: { jev } }) {
  if (jev) console.log(`  on the ${jev.rows} rows that Jev answered: ${figures(jev.ours)} against its ${figures(jev)}`);
}
