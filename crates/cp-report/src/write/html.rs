//! A document as one page that needs no network and no scripts.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{file_stem, letters};
use crate::document::{Block, Blocks, Caption, Chapter, Document, Section, Style, Table};

/// Should any text ever escape its quoting, it could still neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub(super) fn page(document: &Document) -> String {
    let several = document.chapters.len() > 1;
    let chapters = || (1..).zip(&document.chapters);
    let has_supplement = |section: &&Section| !section.supplement.0.is_empty();
    let supplemented = chapters().any(|(_, c)| c.sections.iter().any(|s| has_supplement(&s)));
    let page = html! {
        (DOCTYPE)
        html lang="en-GB" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (document.title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (document.title) }
                    @for notice in &document.notices { p.notice { (notice) } }
                    nav aria-label="Contents" {
                        @for (study, chapter) in chapters() {
                            p {
                                @if several { b { (chapter.title) } " " }
                                @for section in &chapter.sections {
                                    a href={ "#" (anchor(study, section.title)) } { (section.title) } " "
                                }
                                @if supplemented && study == document.chapters.len() {
                                    a href="#supplement" { "Supplement" }
                                }
                            }
                        }
                    }
                }
                main {
                    @for (study, chapter) in chapters() {
                        @if several { h1.study { (chapter.title) } }
                        @for section in &chapter.sections { (main_text(study, chapter, section)) }
                    }
                    @if supplemented { h1.study #supplement { "Supplement" } }
                    @for (study, chapter) in chapters() {
                        @for section in chapter.sections.iter().filter(has_supplement) {
                            section {
                                h2 { @if several { (chapter.title) ": " } (section.title) }
                                (blocks(study, chapter, &section.supplement))
                            }
                        }
                    }
                }
                footer { "Made with clinpred " (env!("CARGO_PKG_VERSION")) ". For research only." }
            }
        }
    };
    page.into_string()
}

fn anchor(study: usize, section: &str) -> String {
    format!("{}-{study}", file_stem(section))
}

fn main_text(study: usize, chapter: &Chapter, section: &Section) -> Markup {
    html! {
        section id=(anchor(study, section.title)) {
            h2 { (section.title) }
            (blocks(study, chapter, &section.main))
            @if section.supplement.captions().next().is_some() {
                details.more {
                    summary { "In the supplement: " (numbers(&section.supplement)) }
                    ul {
                        @for Caption { number, title, .. } in section.supplement.captions() {
                            li { a href={ "#" (file_stem(number)) } { (number) } " " (title) }
                        }
                    }
                }
            }
        }
    }
}

/// Such as `Tables S1 to S3 and Figure S2`.
fn numbers(blocks: &Blocks) -> String {
    let range = |kind: &str| {
        let mut numbers = blocks.captions().filter_map(|caption| caption.number.strip_prefix(kind));
        let first = numbers.next()?;
        let range = numbers.last().map(|last| format!("{kind}s{first} to{last}"));
        Some(range.unwrap_or(format!("{kind}{first}")))
    };
    ["Table", "Figure"].into_iter().filter_map(range).collect::<Vec<_>>().join(" and ")
}

fn blocks(study: usize, chapter: &Chapter, blocks: &Blocks) -> Markup {
    html! {
        @for block in &blocks.0 {
            @match block {
                Block::Heading(text) => h3 { (text) },
                Block::Paragraph(text) => p { (text) },
                Block::List(items) => ul { @for item in items { li { (item) } } },
                Block::Warnings(items) => ul.notice { @for item in items { li { (item) } } },
                Block::Table(words, cells) => figure.table.long[cells.rows.len() > 14] id=(file_stem(&words.number)) {
                    figcaption { (caption(words)) }
                    div.scroll tabindex="0" { (table(study, chapter, cells)) }
                    @if !words.note.is_empty() { p.note { (words.note) } }
                },
                Block::Figure(words, panels) => figure id=(file_stem(&words.number)) {
                    div.panels {
                        @for (panel, letter) in panels.iter().zip(letters(panels.len())) {
                            div style={ "--width:" (panel.size().0) "px" } {
                                @if !letter.is_empty() { b { (letter) } }
                                (PreEscaped(panel.svg()))
                            }
                        }
                    }
                    figcaption { (caption(words)) " " span.note { (words.note) } }
                },
            }
        }
    }
}

fn caption(caption: &Caption) -> Markup {
    html! { b { (caption.number) ". " (caption.title) "." } }
}

/// A cell of words that is the title of a section links to it.
fn table(study: usize, chapter: &Chapter, table: &Table) -> Markup {
    let class = |column: usize| (column >= table.word_columns).then_some("n");
    let is_section = |text: &str| chapter.sections.iter().any(|section| section.title == text);
    html! {
        table.wide[table.header.len() > 6] {
            thead { tr {
                @for (column, name) in table.header.iter().enumerate() {
                    th scope="col" class=[class(column)] { (name) }
                }
            } }
            tbody {
                @for row in &table.rows {
                    tr.bold[row.style == Style::Bold].indented[row.style == Style::Indented] {
                        @for (column, cell) in row.cells.iter().enumerate() {
                            td class=[class(column)] {
                                @match cell.find(['(', '[']).map(|at| cell.split_at(at)) {
                                    // A narrow cell breaks before its interval, not inside it.
                                    Some((value, rest)) if class(column).is_some() => {
                                        (value) span { (rest) }
                                    }
                                    _ if column > 0 && is_section(cell) => {
                                        a href={ "#" (anchor(study, cell)) } { (cell) }
                                    }
                                    _ => (cell),
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}
