// Finding words whatever their case, accents, spacing, or style of quotation mark and dash.

const plain = (text) =>
  text
    .replace(/[‘’‚‛ʼ′´`]/g, "'")
    .replace(/[“”„‟«»″]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u00ad\u200b]/g, "")
    .replace(/\s+/g, " ")
    .toLowerCase()
    .toUpperCase();

// Return the text in pieces, with each match of a plain query in a <mark>.
function withMarks(text, query) {
  if (!query || !plain(text).includes(query)) return [text];
  let folded = "";
  const sources = []; // For each letter of `folded`, where its original starts and ends.
  for (const { 0: letters, index } of text.matchAll(/[\s\u00ad\u200b]+|\P{M}\p{M}*|\p{M}+/gu)) {
    folded += plain(letters);
    while (sources.length < folded.length) sources.push([index, index + letters.length]);
  }
  const pieces = [];
  let done = 0;
  for (let at = folded.indexOf(query); at >= 0; at = folded.indexOf(query, at + query.length)) {
    const [start, end] = [Math.max(done, sources[at][0]), sources[at + query.length - 1][1]];
    pieces.push(text.slice(done, start), html("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...pieces, text.slice(done)];
}
