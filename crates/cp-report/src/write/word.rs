//! All tables as one Word document.

use std::io::Cursor;

use docx_rs::{
    AlignmentType, Docx, LineSpacing, PageMargin, PageOrientationType, Paragraph, Run, RunFonts,
    TableBorder, TableBorderPosition, TableCell, TableCellBorder, TableCellBorderPosition,
    TableCellBorders, TableRow, WidthType,
};

use crate::document::{Block, Document, Style, Table};
use crate::draw::is_blank;
use crate::{Error, Result};

/// A4 on its side, and its margin, in twentieths of a point.
const PAGE: (u32, u32) = (16_838, 11_906);
const MARGIN: i32 = 1_000;
/// Word measures type in half points, and a table's share of the page in five-thousandths.
const NINE_POINT: usize = 18;
const FULL_WIDTH: usize = 5_000;
/// The most rows of a table that is kept on one page.
const MOST_UNBROKEN: usize = 20;

pub(super) fn tables(document: &Document) -> Result<Vec<u8>> {
    let mut word = Docx::new()
        .page_size(PAGE.0, PAGE.1)
        .page_orient(PageOrientationType::Landscape)
        .page_margin(PageMargin::new().top(MARGIN).bottom(MARGIN).left(MARGIN).right(MARGIN))
        .default_fonts(RunFonts::new().ascii("Arial").hi_ansi("Arial"))
        .default_size(NINE_POINT)
        .add_paragraph(Paragraph::new().add_run(run(&document.title, true).size(28)));
    for notice in &document.notices {
        word = word.add_paragraph(paragraph(notice, true));
    }
    for (chapter, block) in document.blocks() {
        let Block::Table(caption, cells) = block else { continue };
        let mut heading = format!("{}. {}", caption.number, caption.title);
        if document.chapters.len() > 1 {
            heading += &format!(". {}", chapter.title);
        }
        let spacing = LineSpacing::new().before(400).after(80);
        word = word
            .add_paragraph(paragraph(&heading, true).line_spacing(spacing).keep_next(true))
            .add_table(table(cells))
            .add_paragraph(paragraph(&caption.note, false));
    }
    let (mut parts, mut bytes) = (word.build(), Cursor::new(Vec::new()));
    parts.document = repeat_headers(&String::from_utf8_lossy(&parts.document)).into();
    parts.pack(&mut bytes).map_err(Error::encoding("Word"))?;
    Ok(bytes.into_inner())
}

/// Makes each table's first row repeat on every page, for which docx-rs has no setting.
fn repeat_headers(xml: &str) -> String {
    const FIRST_ROW: &str = "</w:tblGrid><w:tr><w:trPr><w:cantSplit />";
    xml.replace(FIRST_ROW, &format!("{FIRST_ROW}<w:tblHeader />"))
}

/// The page's width, shared out by the columns' longest cells. A header may wrap between words.
fn widths(table: &Table) -> Vec<usize> {
    let length = |(column, name): (usize, &String)| {
        let texts = table.rows.iter().map(|row| &*row.cells[column]).chain(name.split(' '));
        texts.map(|text| text.chars().count()).max().unwrap_or(0).min(50) + 4
    };
    let lengths: Vec<usize> = table.header.iter().enumerate().map(length).collect();
    let (page, total) = (PAGE.0 as usize - 2 * MARGIN as usize, lengths.iter().sum::<usize>());
    lengths.iter().map(|length| page * length / total).collect()
}

/// Ruled above, below and under the header, as journals ask.
fn table(table: &Table) -> docx_rs::Table {
    let cell = |column: usize, text: &str, style: Style| {
        let words = paragraph(text, style == Style::Bold)
            .line_spacing(LineSpacing::new().before(20).after(30));
        let words = words.keep_next(table.rows.len() <= MOST_UNBROKEN);
        TableCell::new().add_paragraph(match column {
            0 if style == Style::Indented => words.indent(Some(240), None, None, None),
            _ if column >= table.word_columns => words.align(AlignmentType::Right),
            _ => words,
        })
    };
    let cells = |texts: &[String], style| -> Vec<TableCell> {
        texts.iter().enumerate().map(|(column, text)| cell(column, text, style)).collect()
    };
    let rule =
        TableCellBorders::with_empty().set(TableCellBorder::new(TableCellBorderPosition::Bottom));
    let ruled = |cell: TableCell| cell.set_borders(rule.clone());
    let header = cells(&table.header, Style::Bold).into_iter().map(ruled).collect();
    let rows =
        [header].into_iter().chain(table.rows.iter().map(|row| cells(&row.cells, row.style)));
    docx_rs::Table::without_borders(rows.map(|cells| TableRow::new(cells).cant_split()).collect())
        .set_grid(widths(table))
        .width(FULL_WIDTH, WidthType::Pct)
        .set_border(TableBorder::new(TableBorderPosition::Top).size(8))
        .set_border(TableBorder::new(TableBorderPosition::Bottom).size(8))
}

fn paragraph(text: &str, bold: bool) -> Paragraph {
    Paragraph::new().add_run(run(text, bold))
}

fn run(text: &str, bold: bool) -> Run {
    let run = Run::new().add_text(text.replace(is_blank, " "));
    if bold { run.bold() } else { run }
}
