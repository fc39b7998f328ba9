//! The inspector's page for smoke and fire: each volume's playhead, proxy and material.

use egui::{CollapsingHeader, ComboBox, DragValue, Grid, Slider, Ui};
use pluvia::settings::Proxy;
use pluvia::{Result, ViewId, VolumeId, VolumeMaterial, World};

pub fn show(ui: &mut Ui, world: &mut World, view: ViewId) -> Result<()> {
    let mut timeline = world.timeline();
    if ui.add(DragValue::new(&mut timeline).speed(0.02).prefix("timeline: ").suffix(" s")).changed() {
        world.set_timeline(timeline)?;
    }
    for id in world.volumes().collect::<Vec<_>>() {
        let name = world.volume(id)?.file.path().file_name().unwrap_or_default().display().to_string();
        let title = format!("{name} ({:?})", world.volume_standing(view, id)?);
        let header = CollapsingHeader::new(title).id_salt(id.to_bits());
        header.show(ui, |ui| page(ui, world, id)).body_returned.transpose()?;
    }
    Ok(())
}

fn page(ui: &mut Ui, world: &mut World, id: VolumeId) -> Result<()> {
    let (before, state) = (world.volume(id)?, world.volume_state(id)?);
    let (mut volume, rate) = (before.clone(), f64::from(before.file.frames()) / before.duration());
    let mut frame = state.seconds * rate;
    let scrubber = Slider::new(&mut frame, 0.0..=f64::from(volume.file.frames() - 1))
        .clamping(egui::SliderClamping::Edits)
        .text("frame");
    if ui.add_enabled(volume.clips.is_empty(), scrubber).changed() {
        volume.playing = false;
        world.seek_volume(id, frame / rate)?;
    }
    ui.horizontal(|ui| {
        let flags = [
            (&mut volume.active, "active"),
            (&mut volume.playing, "play"),
            (&mut volume.looping, "loop"),
            (&mut volume.pinned, "pin"),
        ];
        flags.into_iter().for_each(|(flag, label)| drop(ui.checkbox(flag, label)));
        ui.add(DragValue::new(&mut volume.speed).range(-8.0..=8.0).speed(0.02).prefix("speed "));
    });
    let label = |proxy: Option<Proxy>| proxy.map_or("as volumes.proxy".into(), |proxy| format!("{proxy:?}"));
    ComboBox::from_label("proxy").selected_text(label(volume.proxy)).show_ui(ui, |ui| {
        for proxy in [None, Some(Proxy::Full), Some(Proxy::Preview), Some(Proxy::Bricks), Some(Proxy::Bounds)] {
            ui.selectable_value(&mut volume.proxy, proxy, label(proxy));
        }
    });
    let [ram, gpu] = [state.ram_bytes, state.gpu_bytes].map(|bytes| bytes as f64 / 1_048_576.0);
    ui.label(state.fault.unwrap_or(format!("{} frames in {ram:.1} MiB; {gpu:.1} MiB on the GPU", state.cached_frames)));
    let edited = Grid::new("material").show(ui, |ui| {
        VolumeMaterial::FIELDS.iter().try_for_each(|(name, range)| {
            let mut numbers = volume.material.get(name)?;
            ui.label(*name);
            for number in &mut numbers {
                let speed = 0.005 * number.abs().max(1.0);
                ui.add(DragValue::new(number).range(range.clone()).speed(speed));
            }
            ui.end_row();
            volume.material.set(name, &numbers)
        })
    });
    edited.inner?;
    if volume == before { Ok(()) } else { world.set_volume(id, volume) }
}
