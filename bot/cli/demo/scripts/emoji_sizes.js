// Discord is reported to draw an emoji at 1.375 times the size of its text, so that it grows with a heading.
// SimCord draws every one at 20 px, and its largest heading as small as its second.
const sizes = new CSSStyleSheet();
sizes.replaceSync(`
  .text-display h1 { font-size: 24px; line-height: 33px; margin: 0 0 4px; }
  .text-display :is(h1, h2) .custom-emoji { width: 1.375em; height: 1.375em; vertical-align: bottom; }
`);
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sizes];
