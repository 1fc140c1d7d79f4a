//! 1,166 simulated episodes in 513 patients.
//!
//! The paper tabulates the same variables by MDRO and by sepsis, over episodes, and by death, over
//! patients. Here a patient is counted by their last episode.

use clinpred::Result;
use clinpred::data::{Seed, Simulated, Simulation, Table};

const EPISODES: usize = 1166;
const PATIENTS: usize = 513;
const WITH_MDRO: usize = 215;
const DIED: &str = "last and Death";
const SURVIVED: &str = "last and not Death";

pub fn simulate(seed: Seed) -> Result<Table> {
    let simulation = Simulation::new("MDRO", EPISODES, WITH_MDRO)
        .episodes_of(PATIENTS, 0.3)
        .with(outcomes())
        .with(patients())
        .with(episodes());
    Ok(simulation.draw(seed)?)
}

fn outcomes() -> [Simulated; 3] {
    let deaths = 66.0 / PATIENTS as f64;
    [
        Simulated::last_episode("last").hidden(),
        by_mdro("Sepsis", 133, 96).count("last", "Sepsis", 55 + 51),
        Simulated::flag("Death", deaths, deaths).per_patient().count(
            "last and Sepsis",
            "Death",
            55,
        ),
    ]
}

fn patients() -> [Simulated; 4] {
    let age = Simulated::normal("Age", [40.3, 14.5], [40.3, 14.5])
        .within(14.0, 90.0)
        .decimals(0)
        .mean_among("not Sepsis", [39.8, 14.19])
        .mean_among("Sepsis", [42.16, 15.6])
        .mean_among("not MDRO", [40.17, 14.46])
        .mean_among("MDRO", [40.83, 14.68])
        .mean_among(SURVIVED, [40.08, 14.59])
        .mean_among(DIED, [42.28, 16.6]);

    let mut sex = levels("Sex", &[("Female", 117), ("Male", 343 + 53)]);
    for (among, men) in [("true", 925), ("Sepsis", 174), ("MDRO", 163), (DIED, 53)] {
        sex = sex.count(among, "Sex == 'Male'", men);
    }

    let regions = [
        ("South Asia", 497),
        ("Middle East and North Africa", 424),
        ("East Pacific", 166),
        ("Sub-Saharan Africa", 55),
        ("Elsewhere", 24),
    ];
    // The paper counts regions by episode alone, which leaves the patients of each free.
    let region = counted(levels("Region", &regions), "Region", "true", &regions);

    let mut diagnosis =
        levels("Diagnosis", &[("ALL", 118), ("AML", 266), ("Lymphoma", 114), ("MDS", 15)]);
    for (among, counts) in [
        ("true", &[("ALL", 283), ("AML", 640), ("Lymphoma", 216), ("MDS", 27)][..]),
        ("Sepsis", &[("Lymphoma", 58), ("MDS", 6)]),
        ("MDRO", &[("AML", 124), ("Lymphoma", 43), ("MDS", 6)]),
        (DIED, &[("ALL", 7), ("AML", 34), ("Lymphoma", 22), ("MDS", 3)]),
    ] {
        diagnosis = counted(diagnosis, "Diagnosis", among, counts);
    }
    [age, sex, region, diagnosis].map(Simulated::per_patient)
}

fn episodes() -> [Simulated; 11] {
    let phases = [
        ("Pretreatment", 166),
        ("Induction", 323),
        ("Post-induction", 507),
        ("Salvage", 51),
        ("Palliative", 119),
    ];
    let statuses = [("Response", 548), ("Refractory or relapsed", 194), ("Other", 424)];
    let organisms = [
        ("No growth", EPISODES - 427),
        ("Gram-negative", 337),
        ("Gram-positive", 54),
        ("Gram-negative and positive", 19),
        ("Fungus", 7),
        ("Fungus and Gram-negative", 6),
        ("Fungus and Gram-positive", 4),
    ];
    let mixed = format!("Organism in {:?}", [3, 5, 6].map(|level| organisms[level].0));
    let sinus = 11.0 / EPISODES as f64;
    [
        levels("Treatment phase", &phases),
        levels("Disease status", &statuses),
        by_mdro("Line-related", 85, 113).count("Sepsis", "`Line-related`", 86),
        by_mdro("Polymicrobial", 20, 43).count("Sepsis", "Polymicrobial", 31),
        by_mdro("Chest infection", 195, 65)
            .count("Sepsis", "`Chest infection`", 98)
            .count(SURVIVED, "`Chest infection`", 100)
            .count(DIED, "`Chest infection`", 40),
        by_mdro("Urinary infection", 56, 23).count("Sepsis", "`Urinary infection`", 31),
        by_mdro("Colitis", 54, 32),
        by_mdro("Skin infection", 48, 30),
        Simulated::flag("Sinus infection", sinus, sinus),
        levels("Organism", &organisms)
            .count("`Line-related` or Polymicrobial", "Organism == 'No growth'", 0)
            .count("not Polymicrobial", &mixed, 0),
        Simulated::formula("Bloodstream infection", "Organism != 'No growth'"),
    ]
}

/// From the counts among the episodes without an MDRO and those with one.
fn by_mdro(name: &str, without: usize, with: usize) -> Simulated {
    let share = |count: usize, of: usize| count as f64 / of as f64;
    Simulated::flag(name, share(without, EPISODES - WITH_MDRO), share(with, WITH_MDRO)).count(
        "MDRO",
        &format!("`{name}`"),
        with,
    )
}

/// Levels in the same proportions with and without an MDRO.
fn levels(name: &str, counts: &[(&str, usize)]) -> Simulated {
    let shares = counts.iter().map(|&(level, count)| (level, count as f64, count as f64));
    Simulated::levels(name, &Vec::from_iter(shares))
}

/// The variable, with these counts of its levels among some episodes.
fn counted(variable: Simulated, name: &str, among: &str, counts: &[(&str, usize)]) -> Simulated {
    counts.iter().fold(variable, |variable, &(level, count)| {
        variable.count(among, &format!("{name} == '{level}'"), count)
    })
}
