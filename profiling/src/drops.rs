//! A step of a million drops in a town, against the same step by triangles alone.

use anyhow::Result;
use serde_json::json;

use crate::report::{Row, Samples};
use crate::stage::Stage;
use crate::{Bench, aquarium};

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let settings = [
        "splashes.enabled=false",
        "ripples.enabled=false",
        "mist.enabled=false",
        "rain.wind=[2, 0, 1]",
        "drops.max_count=4000000",
    ];
    let mut stage = Stage::new(&bench.device, &settings)?;
    stage.world.add_scene(&bench.town)?;
    stage.go_to(bench.eye)?;
    stage.hold_drops(1e6)?;

    let mut measure = |clearing: &str| {
        stage.set(&[clearing])?;
        stage.warm_up(10)?;
        aquarium::wake(bench)?;
        let (before, mut samples) = (stage.stats()?.rain, Samples::default());
        for _ in 0..bench.samples {
            samples.add(stage.step()?, &["rain/"]);
        }
        let after = stage.stats()?.rain;
        let (steps, traced) = (after.steps - before.steps, after.traced_steps - before.traced_steps);
        anyhow::Ok((
            samples,
            json!({ "drops": steps / bench.samples as u64, "traced_share": traced as f64 / steps as f64 }),
        ))
    };
    let (samples, facts) = measure("collision.clearing=true")?;
    Ok(vec![Row {
        name: "drops: step of 1 M in a town",
        samples,
        baseline: Some(("triangles only", measure("collision.clearing=false")?.0)),
        facts,
    }])
}
