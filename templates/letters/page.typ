// A letter as a PDF. It arrives as JSON, whose strings Typst shows and never evaluates.
#let letter = json(bytes(sys.inputs.page))

#set document(title: letter.title, date: none)
#set text(font: "Noto Sans", size: 10pt, lang: letter.lang.split("-").first())
#set par(leading: 0.75em, spacing: 1.1em)
#set list(spacing: 0.9em)
#set enum(spacing: 0.9em)
#set page(paper: "a4", margin: (x: 22mm, y: 20mm), footer: context {
  set text(size: 8pt, fill: luma(80))
  letter.mark
  h(1fr)
  counter(page).display("1 / 1", both: true)
})
#show heading: set text(fill: rgb("17365d"))
#show heading: set block(above: 1.5em, below: 0.9em)

#let card(plan) = block(width: 100%, inset: 9pt, radius: 3pt, stroke: 0.6pt + rgb("b9c2cf"), breakable: false, {
  set par(spacing: 0.9em)
  strong(plan.title)
  list(tight: false, ..plan.steps)
  if plan.notes.len() > 0 { par(plan.notes.join(" ")) }
  for caution in plan.cautions {
    block(inset: (left: 7pt, y: 2pt), stroke: (left: 2pt + rgb("b26a00")), caution)
  }
})

#for (position, part) in letter.blocks.enumerate() {
  let tone = part.at("tone", default: "plain")
  if part.kind == "items" {
    (if part.numbered { enum } else { list })(tight: false, ..part.entries)
  } else if part.kind == "card" {
    card(part)
  } else if part.kind == "table" {
    let cells = part.header.map(strong) + part.rows.flatten()
    let columns = (part.header, ..part.rows).last().len()
    grid(columns: columns, column-gutter: 2em, row-gutter: 0.8em, ..cells)
  } else if tone == "heading" {
    heading(level: if position == 0 { 1 } else { 2 }, part.text)
  } else if tone == "note" {
    block(width: 100%, inset: 8pt, fill: rgb("fff4d6"), part.text)
  } else {
    par(if tone == "plain" { part.text } else { strong(part.text) })
  }
}
