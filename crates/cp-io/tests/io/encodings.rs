//! Text in the code pages of hospitals' computers.

use cp_data::Schema;
use cp_io::Gaps;
use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251};

use super::*;

const CHINESE: &[u8] = include_bytes!("../files/gbk.csv");

#[test]
fn short_cells_that_recur_do_not_mislead_the_guess() {
    let russian = &include_bytes!("../files/windows_1251.csv")[..];
    let mut files = vec![(GBK, CHINESE.to_vec()), (WINDOWS_1251, russian.to_vec())];
    let wards = [
        (GBK, "年龄,性别,高血压,死亡", ["男", "女", "有", "无"]),
        (BIG5, "年齡,性別,高血壓,死亡", ["男", "女", "有", "無"]),
        (SHIFT_JIS, "年齢,性別,高血圧,死亡", ["男", "女", "有", "無"]),
        (SHIFT_JIS, "年齢,性別,高血圧,死亡", ["男", "女", "あり", "なし"]),
        (EUC_KR, "나이,성별,고혈압,사망", ["남", "여", "유", "무"]),
        (WINDOWS_1251, "Возраст,Пол,Гипертония,Исход", ["м", "ж", "да", "нет"]),
    ];
    for (encoding, header, words) in wards {
        let row = |n: usize| {
            format!("\n{},{},{},{}", 20 + n % 70, words[n % 2], words[2 + n / 2 % 2], n % 2)
        };
        let text = header.to_string() + &(0..2000).map(row).collect::<String>();
        for separator in [",", ";", "\t", "|"] {
            files.push((encoding, encoding.encode(&text.replace(',', separator)).0.into_owned()));
        }
    }
    let wrong = files.iter().enumerate().filter_map(|(index, (encoding, bytes))| {
        let (reading, clean) = (read(bytes), read(&*encoding.decode(bytes).0));
        (contents(&reading.table) != contents(&clean.table)).then_some((index, reading.notes))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn a_column_that_is_not_found_names_an_encoding_that_was_guessed() {
    let schema = Schema::of(&read("性别\n男\n").table);
    let patients = |encoding: Option<&str>| {
        let options = ReadOptions { encoding: encoding.map(Into::into), ..ReadOptions::default() };
        cp_io::read_as(file(CHINESE), &options, &schema, Gaps::Keep)
    };
    assert_refused(patients(None), &["no column `性别`", "read as GBK", "read.encoding"]);
    assert!(!patients(Some("gbk")).unwrap_err().to_string().contains("guess"));
    assert_refused(read_with(CHINESE, |o| o.numeric = vec!["性别".into()]), &["read as GBK"]);
}
