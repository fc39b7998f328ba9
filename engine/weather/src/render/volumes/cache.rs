//! Every volume's present frame on the GPU, shared by all views. Only the main queue uses it.
//!
//! The bricks of the two frames round the playhead are blended into an atlas of *cells*: 8³ voxels each, with one more
//! layer so that filtering has no seams.

use glam::UVec3;
use pluvia_gpu::{Buffer, Commands, Device, Image};
use pluvia_shaders::render::volumes::bricks::ROW;
use pluvia_shaders::render::volumes::cells::{self, CELL_TEXELS, EMITTERS, Emitter, NODES, TILES, VOLUMES_AT_ONCE};
use pluvia_shaders::render::volumes::{coarsen, expand};
use slotmap::{DefaultKey, SecondaryMap};

use super::players::Players;
use super::pool::Pool;
use super::resident::{PLACED, ResidentVolume};
use crate::frame::{Result, filtered_volume};

/// Cells along a side of the largest atlas that every device has room for.
const MOST_CELLS_ALONG: u32 = 1024 / CELL_TEXELS;

pub struct VolumeCache {
    pub resident: SecondaryMap<DefaultKey, ResidentVolume>,
    pool: Pool,
    tables: Buffer<u32>,
    atlas: Image,
    pub coarse: Image,
    pub emitters: Buffer<Emitter>,
    budget: usize,
}

/// Creates a 3D atlas with a coarse grid of `NODES`³ texels for each of `count` volumes.
fn tiles(device: &Device, count: u32) -> Result<Image> {
    let tiles = [count.min(TILES), count.div_ceil(TILES).min(TILES), count.div_ceil(TILES * TILES)];
    Ok(Image::new(device, filtered_volume("volumes/coarse", tiles.map(|tiles| tiles * NODES)))?)
}

fn tiles_in(image: &Image) -> u32 {
    image.size().iter().map(|side| side / NODES).product()
}

impl VolumeCache {
    /// Creates, updates or drops the cache in `slot`. After an error, the slot is empty.
    pub fn keep(
        slot: &mut Option<Self>,
        commands: &mut Commands<'_>,
        players: &Players,
        budget_mib: u32,
    ) -> Result<()> {
        let (kept, device) = (slot.take(), commands.device());
        if players.all.values().all(|player| player.stream.is_none()) {
            return Ok(());
        }
        let mut volume_cache = match kept {
            Some(volume_cache) => volume_cache,
            None => Self {
                resident: SecondaryMap::new(),
                pool: Pool::new(device)?,
                tables: Buffer::new(device, "volumes/tables", 0)?,
                atlas: Image::new(device, filtered_volume("volumes/atlas", [1; 3]))?,
                coarse: tiles(device, 0)?,
                emitters: Buffer::new(device, "volumes/emitters", 0)?,
                budget: 0,
            },
        };
        volume_cache.update(commands, players, (budget_mib as usize) << 20)?;
        *slot = Some(volume_cache);
        Ok(())
    }

    pub fn cells(&self) -> cells::Resources<'_> {
        cells::Resources { tables: &self.tables, atlas: &self.atlas }
    }

    fn update(&mut self, commands: &mut Commands<'_>, players: &Players, budget: usize) -> Result<()> {
        let mut is_laid_out = std::mem::replace(&mut self.budget, budget) == budget;
        self.resident.retain(|key, resident| {
            let stays = players.all.get(key).is_some_and(|player| player.stream.is_some());
            if !stays || players.all[key].shown.is_none() {
                resident.pooled_frames.drain(..).for_each(|frame| self.pool.release(frame));
                resident.count = 0;
            }
            is_laid_out &= stays;
            stays
        });
        for (key, player, shown) in
            players.all.iter().filter_map(|(key, player)| Some((key, player, player.shown.as_ref()?)))
        {
            let Some(resident) = self.resident.entry(key).map(|entry| entry.or_default()) else { continue };
            resident.follow(&mut self.pool, player, shown);
            if resident.count > resident.room.0 || resident.table.len() > resident.room.1 {
                // A sequence that has grown gets spare room, since it may go on growing.
                let spare = usize::from(player.volume.file.frames() > 1);
                resident.room = (
                    resident.room.0.max(resident.count + resident.count / 4 * spare as u32),
                    resident.room.1.max(resident.table.len() * (1 + spare)),
                );
                is_laid_out = false;
            }
        }
        self.pool.upload(commands)?;
        if !is_laid_out {
            self.lay_out(commands.device())?;
        }
        self.send_tables(commands);
        self.expand(commands, players);
        Ok(())
    }

    /// Reallocates every volume's ranges of the atlas and the tables. Nothing needs copying, since a volume's cells are
    /// all filled again whenever its frame changes.
    fn lay_out(&mut self, device: &Device) -> Result<()> {
        let (mut cells, mut words, mut bytes, mut count) = (0, 0, 0, 0);
        for resident in self.resident.values_mut() {
            resident.fits = bytes + resident.gpu_bytes() <= self.budget;
            (resident.base, resident.window.table, resident.window.tile, resident.is_sent) =
                (cells, words as u32, count, false);
            if resident.fits {
                (cells, words, bytes, count) =
                    (cells + resident.room.0, words + resident.room.1, bytes + resident.gpu_bytes(), count + 1);
            }
        }
        let room = self.atlas.size().iter().map(|side| side / CELL_TEXELS).product::<u32>();
        if cells > room || 2 * cells < room {
            let side = (f64::from(cells).cbrt().ceil() as u32).clamp(1, MOST_CELLS_ALONG);
            let size = [side, side, cells.div_ceil(side * side)].map(|cells| cells * CELL_TEXELS);
            self.atlas = Image::new(device, filtered_volume("volumes/atlas", size))?;
        }
        if count > tiles_in(&self.coarse) {
            self.coarse = tiles(device, count)?;
        }
        self.tables.reserve(words)?;
        Ok(self.emitters.reserve((count * EMITTERS.pow(3)) as usize).map(drop)?)
    }

    fn send_tables(&mut self, commands: &mut Commands<'_>) {
        let (side, is_due) = (self.atlas.size()[0] / CELL_TEXELS, |resident: &ResidentVolume| {
            resident.fits && !resident.is_sent && resident.count > 0
        });
        for resident in self.resident.values_mut().filter(|resident| is_due(resident)) {
            let (places, jobs) = resident.table.split_at_mut(resident.window.size.element_product() as usize);
            for (cell, &index) in (resident.base..).zip(&jobs[..resident.count as usize]) {
                places[index as usize] = PLACED
                    | UVec3::new(cell % side, cell / side % side, cell / side / side).dot(UVec3::new(
                        1,
                        1 << 10,
                        1 << 20,
                    ));
            }
        }
        let tables = self
            .resident
            .values()
            .filter(|resident| is_due(resident))
            .map(|resident| (resident.window.table as usize, &resident.table[..]));
        commands.scatter(&self.tables, tables);
    }

    fn expand(&mut self, commands: &mut Commands<'_>, players: &Players) {
        let (cells, mut changed) = (cells::Resources { tables: &self.tables, atlas: &self.atlas }, vec![]);
        for (key, resident) in self.resident.iter_mut().filter(|(_, resident)| resident.fits && resident.count > 0) {
            let (player, material) = (&players.all[key], &players.all[key].volume.material);
            let constants = expand::Expansion {
                window: resident.window,
                scales: player.strengths.scales,
                share: player.shown.as_ref().map_or(0.0, |shown| shown.share),
                kelvins: material.kelvins,
                count: resident.count,
                threshold: material.fire_threshold,
                falloff: material.fire_falloff,
                soot: material.soot,
                by_temperature: (player.strengths.scales.z > 0.0).into(),
                ..Default::default()
            };
            if (resident.expanded.replace(constants) != Some(constants))
                | !std::mem::replace(&mut resident.is_sent, true)
            {
                // About one tap for every other voxel.
                let taps = (player.cells().1.max_element() as u32).div_ceil(12).clamp(2, 4);
                changed.push((constants, coarsen::Coarsening { window: resident.window, taps, ..Default::default() }));
            }
        }
        for batch in changed.chunks(VOLUMES_AT_ONCE as usize) {
            let jobs = std::array::from_fn(|index| batch.get(index).copied().unwrap_or_default());
            let (expansions, count) =
                (&commands.uniform(&jobs.map(|job| job.0)), batch.iter().map(|job| job.0.count).sum::<u32>());
            let pass =
                commands.pass(expand::Bindings { bricks: &self.pool.bricks, texels: &self.atlas, expansions, cells });
            pass.dispatch_groups([count.min(ROW), count.div_ceil(ROW), 1]);
            let coarsenings = &commands.uniform(&jobs.map(|job| job.1));
            let pass =
                commands.pass(coarsen::Bindings { coarse: &self.coarse, emitters: &self.emitters, coarsenings, cells });
            pass.dispatch_groups([EMITTERS, EMITTERS, EMITTERS * batch.len() as u32]);
        }
    }
}
