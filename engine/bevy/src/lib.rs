//! Rain and snow for Bevy that stay out of its houses.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! App::new().add_plugins((DefaultPlugins, bevy_pluvia::PluviaPlugin)).run();
//! ```
//!
//! Every [`Mesh3d`] then stops rain, and every [`StandardMaterial`] gets wet. The [`Weather`] resource says what falls.
//!
//! The main world follows the scene, and sends what changed to the render world as [`WeatherEdits`]. The simulation
//! lives there, and its answers come back with the next extraction.

mod camera;
mod conditions;
mod convert;
mod impacts;
mod link;
mod loading;
mod marks;
mod probe;
mod render;
mod simulation;
mod sources;
mod viewers;
mod volume;
mod weather;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::render::RenderApp;

pub use camera::WeatherCamera;
pub use conditions::Conditions;
pub use impacts::Impact;
pub use link::{WeatherEdits, WeatherStatus, WeatherSystems};
pub use marks::{NotRainBlocker, RainProxy, StaysDry, WeatherMarks, WeatherRole};
pub use pluvia;
pub use probe::WeatherProbe;
pub use render::{WeatherOptions, WeatherProfile, WeatheredMaterialPlugin};
pub use volume::{Volume3d, VolumeSequence};
pub use weather::{Preset, Weather};

/// What most apps use.
pub mod prelude {
    pub use crate::{
        Impact, NotRainBlocker, PluviaPlugin, Preset, RainProxy, StaysDry, Volume3d, Weather, WeatherCamera,
        WeatherEdits, WeatherMarks, WeatherOptions, WeatherProbe, WeatherProfile, WeatherRole, WeatherStatus,
        WeatheredMaterialPlugin,
    };
}

/// Adds the weather. On a back end other than Vulkan it logs why it cannot, and the app runs on without.
#[derive(Default)]
pub struct PluviaPlugin;

impl Plugin for PluviaPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Weather>()
            .init_resource::<WeatherStatus>()
            .init_resource::<WeatherEdits>()
            .init_resource::<WeatherOptions>()
            .init_resource::<WeatherProfile>()
            .init_resource::<probe::Probes>()
            .add_message::<Impact>()
            .register_type::<Weather>()
            .register_type::<WeatherCamera>()
            .register_type::<WeatherRole>()
            .register_type::<WeatherMarks>()
            .register_type::<NotRainBlocker>()
            .register_type::<StaysDry>()
            .register_type::<RainProxy>()
            .register_type::<Volume3d>()
            .add_plugins(WeatheredMaterialPlugin::<StandardMaterial>::default())
            .add_systems(Last, link::drop_edits.run_if(not(link::is_available)));
    }

    // By now every other plug-in is built, so this one may be added before them.
    fn finish(&self, app: &mut App) {
        if app.world().contains_resource::<AssetServer>() {
            app.init_asset::<VolumeSequence>().register_asset_loader(volume::Loader);
        }
        if app.get_sub_app(RenderApp).is_none() || !app.is_plugin_added::<bevy::pbr::PbrPlugin>() {
            info!("There is no weather, since the app has no 3D renderer");
            app.insert_resource(WeatherStatus::Unavailable("the app has no 3D renderer".into()));
            return;
        }
        let systems = WeatherSystems
            .after(TransformSystems::Propagate)
            .after(VisibilitySystems::VisibilityPropagate)
            .after(AssetEventSystems)
            .before(VisibilitySystems::CheckVisibility);
        app.configure_sets(PostUpdate, systems)
            .init_resource::<viewers::Cameras>()
            .init_resource::<loading::Loading>()
            .add_systems(
                PostUpdate,
                (loading::watch, viewers::choose, weather::apply, volume::follow, probe::ask)
                    .chain()
                    .run_if(link::is_available)
                    .in_set(WeatherSystems),
            );
        sources::add_to(app);
        render::add_to(app);
    }
}
