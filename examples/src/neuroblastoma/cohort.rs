//! A simulated registry export: 97,851 records, of which 4,117 are the neuroblastomas of 4,073
//! children.

use clinpred::Result;
use clinpred::data::{Column, Seed, Simulated, Simulation, Table};
use cp_core::internal::spread;

use super::SITES;

const RECORDS: usize = 97_851;
const PATIENTS: usize = 4073;
const SECOND_RECORDS: usize = 44;
/// The two columns of Table 1.
const GROUPS: [&str; 2] = ["staged and not distant", "staged and distant"];

pub fn simulate(seed: Seed) -> Result<Table> {
    // The paper's 1,839 and 1,998, and the 236 of unknown stage in the same proportion.
    let simulation = Simulation::new("distant", PATIENTS, 1998 + 123)
        .with([Simulated::flag("staged", 1839.0 / 1952.0, 1998.0 / 2121.0).hidden()])
        .with(children())
        .with(tumours())
        .with(nodes())
        .with(staging())
        .with(follow_up());
    let patients = simulation.draw(seed)?;
    export(&patients.select(patients.names().filter(|&name| name != "distant"))?)
}

/// The patients, a second record of some, and the records of other tumours, which are left blank.
fn export(patients: &Table) -> Result<Table> {
    let rows: Vec<usize> = (0..PATIENTS).chain(spread(PATIENTS, SECOND_RECORDS)).collect();
    let sequence = [vec![1.0; PATIENTS], vec![2.0; SECOND_RECORDS]].concat();
    let records = patients.take(&rows)?.with_column(Column::numeric("Sequence", sequence))?;

    let others = RECORDS - rows.len();
    let lengthen = |column: &Column| match column.categories() {
        Ok(cells) if column.name() == "patient" => {
            let known = cells.labels().map(|id| id.map(String::from));
            let more = (0..others).map(|other| Some(format!("simulated-other-{other}")));
            Column::categorical("patient", known.chain(more))
        }
        Ok(cells) => Column::categorical(column.name(), cells.labels().chain(vec![None; others])),
        Err(_) => {
            let numbers = column.numbers().unwrap_or_default();
            Column::numeric(column.name(), [numbers, &vec![f64::NAN; others]].concat())
        }
    };
    let classes =
        [vec!["IVa Neuroblastoma and ganglioneuroblastoma"; rows.len()], vec!["Other"; others]];
    let classes = Column::categorical("ICCC", classes.concat().into_iter().map(Some));
    Ok(Table::new(records.columns().iter().map(lengthen).chain([classes]).collect())?)
}

fn children() -> Vec<Simulated> {
    // The last period is divided by the sizes of the temporal and the modern metastatic cohort.
    let periods = [
        (2000..=2007, 603.0, 667.0),
        (2008..=2015, 647.0, 682.0),
        (2016..=2017, 147.0, 138.0),
        (2018..=2020, 204.0, 235.0),
        (2021..=2023, 238.0, 276.0),
    ];
    let year = periods.iter().fold(Simulated::whole("Year", &periods), |year, (years, a, b)| {
        let within = format!("Year >= {} and Year <= {}", years.start(), years.end());
        in_table_one(year, &within, [*a, *b])
    });
    let race = [("White", 1036.0, 1061.0), ("Hispanic", 450.0, 455.0), ("Other", 353.0, 482.0)];
    let income = [
        ("Lower", 517.0, 566.0),
        ("Middle", 860.0, 919.0),
        ("Higher", 461.0, 513.0),
        ("Unknown", 1.0, 0.0),
    ];
    let residence =
        [("Large city", 1123.0, 1228.0), ("Other city", 711.0, 765.0), ("Rural", 5.0, 5.0)];
    vec![
        year,
        quartiles("Age", "true", [[1.0, 0.0, 3.0], [2.0, 0.0, 4.0], [1.0, 0.0, 3.0]])
            .within(0.0, 19.0),
        levels("Sex", &[("Female", 922.0, 889.0), ("Male", 917.0, 1109.0)]),
        levels("Race", &race),
        levels("income", &income).hidden(),
        Simulated::formula("Income", "if(income == 'Unknown', missing, income)"),
        levels("Residence", &residence).correlated("income", -0.4),
    ]
}

fn tumours() -> Vec<Simulated> {
    let histology = [("Neuroblastoma", 1357.0, 1866.0), ("Ganglioneuroblastoma", 482.0, 132.0)];
    let side =
        [("Unpaired or other", 1126.0, 664.0), ("Right", 323.0, 619.0), ("Left", 390.0, 715.0)];
    let confirmation =
        [("Histology", 1750.0, 1978.0), ("Clinical", 85.0, 13.0), ("Other", 4.0, 7.0)];
    let sizes = [[55.0, 35.0, 83.0], [77.0, 52.0, 110.0], [65.0, 43.0, 99.0]];
    vec![
        Simulated::levels("Primary site", &[("Sympathetic nervous system", 1.0, 1.0)]),
        levels("Histology", &histology).correlated("Age", 0.4),
        levels("Laterality", &side),
        levels("Confirmation", &confirmation),
        Simulated::flag("measured", 0.75, 0.75).hidden(),
        quartiles("size", "measured", sizes).correlated("Age", 0.25).within(1.0, 400.0).hidden(),
        Simulated::formula("Size (mm)", "if(measured, size, missing)"),
    ]
}

/// The registry writes 98 when no node was examined, and 95, 97 or 99 when there is no count.
fn nodes() -> Vec<Simulated> {
    let codes = [
        ("counted", 619.0, 630.0),
        ("95", 13.0, 15.0),
        ("97", 63.0, 71.0),
        ("98", 1010.0, 1132.0),
        ("99", 134.0, 150.0),
    ];
    // As many are examined in both groups, for the paper found no difference.
    let examined = [(1..=1, 40.0), (2..=2, 14.0), (3..=5, 20.0), (6..=10, 14.0), (11..=30, 12.0)];
    let examined = examined.map(|(nodes, share)| (nodes, share, share));
    let positive = [
        (0..=0, 40.0, 17.0),
        (1..=1, 27.0, 25.0),
        (2..=2, 15.0, 16.0),
        (3..=3, 8.0, 11.0),
        (4..=4, 4.0, 12.0),
        (5..=12, 6.0, 19.0),
    ];
    vec![
        levels("code", &codes).hidden(),
        Simulated::whole("examined", &examined).hidden(),
        // The two rise together, so that no more are positive than were examined.
        Simulated::whole("positive", &positive).correlated("examined", 1.0).hidden(),
        Simulated::formula("coded", "number(if(code == 'counted', '0', code))").hidden(),
        Simulated::formula("Nodes examined", "if(coded == 0, examined, if(coded == 98, 0, coded))"),
        Simulated::formula("Nodes positive", "if(coded == 0, positive, coded)"),
    ]
}

/// Three staging systems. Where the newest in use is indeterminate, the older ones are not.
fn staging() -> Vec<Simulated> {
    let extents = [
        ("Distant site(s)/node(s) involved", 0.0, 1.0),
        ("Localized only", 3.0, 0.0),
        ("Regional by direct extension only", 1.0, 0.0),
        ("Regional lymph nodes involved only", 1.0, 0.0),
        ("Regional by both direct extension and lymph node involvement", 1.0, 0.0),
    ];
    let older = "if(distant, 'Distant', if(extent == 'Localized only', 'Localized', 'Regional'))";
    let system = |name, in_use: &str, newest: &str, stage: &str| {
        let recorded = format!("if(not staged and {newest}, 'Unstaged', {stage})");
        Simulated::formula(name, &format!("if({in_use}, {recorded}, missing)"))
    };
    vec![
        Simulated::levels("extent", &extents).hidden(),
        system("Combined stage", "Year >= 2004", "true", "extent"),
        system("Summary stage", "Year > 2000 and Year <= 2017", "Year < 2004", older),
        system("Historic stage", "Year <= 2015", "Year == 2000", older),
    ]
}

/// 1,704 children with metastases are followed, and 491 die. Of the 369 since 2016, 84 die, and 8
/// lack a site, of whom 4 die.
fn follow_up() -> Vec<Simulated> {
    let treated = |name, without: f64, with: f64| {
        Simulated::levels(name, &[("No", 1.0 - without, 1.0 - with), ("Yes", without, with)])
    };
    let few = |name, count: f64| Simulated::flag(name, 0.0, count / 2121.0).hidden();
    let log_odds = "0.08 * Age + 0.004 * size - 0.5 * (Surgery == 'Yes')";
    let mut variables = vec![
        treated("Surgery", 0.85, 0.7).missing(0.02),
        treated("Radiotherapy", 0.08, 0.4),
        treated("Chemotherapy", 0.4, 0.92),
        Simulated::formula("due", "staged and distant and Year <= 2020").hidden(),
        few("lost", 18.0).count("due", "lost", 18).count("Year >= 2016", "lost", 4),
        Simulated::formula("followed", "due and not lost").hidden(),
        few("gap", 8.0).count("followed and Year >= 2016", "gap", 8),
        Simulated::event("died", 491, &format!("if(followed, {log_odds}, -99)"))
            .count("followed", "died", 491)
            .count("Year >= 2016", "died", 84)
            .count("gap", "died", 4)
            .hidden(),
        Simulated::formula("Died in 36 months", "if(followed, died, missing)"),
    ];
    for (site, share) in SITES.into_iter().zip([0.65, 0.07, 0.3, 0.1, 0.3, 0.4]) {
        let truth = format!("true {site}");
        let recorded = format!("if(Year >= 2016 and not gap, `{truth}`, missing)");
        variables.extend([
            Simulated::flag(&truth, 0.0, share).hidden(),
            Simulated::formula(site, &recorded),
        ]);
    }
    variables
}

/// A variable of Table 1, from each level's counts without and with metastases.
fn levels(name: &str, counts: &[(&str, f64, f64)]) -> Simulated {
    counts.iter().fold(Simulated::levels(name, counts), |variable, &(level, without, with)| {
        in_table_one(variable, &format!("{name} == '{level}'"), [without, with])
    })
}

/// Holds a row of Table 1 to its counts, which leave out the children of unknown stage.
fn in_table_one(variable: Simulated, condition: &str, [without, with]: [f64; 2]) -> Simulated {
    variable.count(GROUPS[0], condition, without as usize).count(
        GROUPS[1],
        condition,
        with as usize,
    )
}

/// Whole numbers with Table 1's quartiles, where `known`: without metastases, with them, and in all.
fn quartiles(name: &str, known: &str, [without, with, all]: [[f64; 3]; 3]) -> Simulated {
    let among = |group: &str| format!("{group} and {known}");
    Simulated::quartiles(name, without, with)
        .decimals(0)
        .quartiles_among(&among(GROUPS[0]), without)
        .quartiles_among(&among(GROUPS[1]), with)
        .quartiles_among(&among("staged"), all)
}
