//! The Vulkan instance, and the validation layer's messages.

use std::ffi::{CStr, c_void};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use ash::vk::{self, ValidationFeatureEnableEXT as Check};
use ash::{ext, khr};

use crate::error::{Error, Named, Result};
use crate::lock::lock;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// How to make an [`Instance`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InstanceOptions {
    /// Loads the validation layer, with synchronisation validation on.
    pub validation: bool,
    /// With `validation`, the layer checks what shaders and indirect commands do on the GPU, in place of its checks on
    /// the CPU. It is much slower.
    pub gpu_assisted: bool,
    /// The version of Vulkan to ask for, if not 1.3.
    pub api_version: Option<u32>,
    /// Further extensions, such as those of a window's surface.
    pub extensions: Vec<&'static CStr>,
}

/// A Vulkan instance. Clones share it, and the last one destroys it, unless it is a host's.
#[derive(Clone)]
pub struct Instance(pub(super) Arc<Shared>);

type Messages = Mutex<Vec<String>>;

pub(super) struct Shared {
    entry: ash::Entry,
    raw: ash::Instance,
    pub api_version: u32,
    owned: bool,
    pub debug_utils: bool,
    messenger: vk::DebugUtilsMessengerEXT,
    /// Boxed, since the messenger holds its address.
    messages: Box<Messages>,
}

impl Instance {
    /// Loads Vulkan and makes an instance.
    pub fn new(options: &InstanceOptions) -> Result<Self> {
        let entry = load_vulkan()?;
        // SAFETY: a query without arguments.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.named("instance extensions")?;
        let offers = |name| has_extension(&offered, name);

        let debug_utils = options.validation || offers(ext::debug_utils::NAME);
        let portability = offers(khr::portability_enumeration::NAME);
        let extensions: Vec<_> = (options.extensions.iter().copied())
            .chain(debug_utils.then_some(ext::debug_utils::NAME))
            .chain(portability.then_some(khr::portability_enumeration::NAME))
            .map(CStr::as_ptr)
            .collect();
        let api_version = options.api_version.unwrap_or(vk::API_VERSION_1_3);
        let application = vk::ApplicationInfo::default().engine_name(c"Pluvia").api_version(api_version);
        let mut info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
        if portability {
            info.flags = vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }

        let layers = [VALIDATION_LAYER.as_ptr()];
        let [on_cpu, on_gpu] = [!options.gpu_assisted, options.gpu_assisted].map(|on| u32::from(on).to_ne_bytes());
        let settings = [
            (c"validate_core", &on_cpu),
            (c"validate_sync", &on_cpu),
            // Without it, the layer ignores what shaders read and write.
            (c"syncval_shader_accesses_heuristic", &on_cpu),
            (c"gpuav_enable", &on_gpu),
        ];
        let settings = settings.map(|(name, value)| vk::LayerSettingEXT {
            value_count: 1,
            ..vk::LayerSettingEXT::default()
                .layer_name(VALIDATION_LAYER)
                .setting_name(name)
                .ty(vk::LayerSettingTypeEXT::BOOL32)
                .values(value)
        });
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        // Validation layers from before 2024 ignore layer settings, and read only this struct.
        let enabled = [if options.gpu_assisted { Check::GPU_ASSISTED } else { Check::SYNCHRONIZATION_VALIDATION }];
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&enabled);
        if options.validation {
            info = info.enabled_layer_names(&layers).push_next(&mut features);
            // SAFETY: a query, which fails if there is no such layer.
            let of_layer = unsafe { entry.enumerate_instance_extension_properties(Some(VALIDATION_LAYER)) };
            if of_layer.is_ok_and(|offered| has_extension(&offered, ext::layer_settings::NAME)) {
                info = info.push_next(&mut settings);
            }
        }

        // SAFETY: everything that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
            vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Error::NoDriver("the loader lists none".into()),
            vk::Result::ERROR_EXTENSION_NOT_PRESENT => Error::NoDriver("none can draw to this window system".into()),
            _ => Error::vulkan("the instance", result),
        })?;
        let mut shared = Shared::new(entry, raw, api_version, debug_utils);
        shared.owned = true;
        if options.validation {
            shared.listen()?;
        }
        Ok(Self(Arc::new(shared)))
    }

    /// Wraps a host's instance. Pluvia never destroys it. `api_version` is that of its `VkApplicationInfo`. With
    /// `debug_utils`, objects get names and passes get labels.
    ///
    /// # Safety
    /// `instance` came from `entry`, and outlives everything that is made from the result. If `debug_utils` is set, it
    /// was made with `VK_EXT_debug_utils`.
    pub unsafe fn from_host(entry: &ash::Entry, instance: vk::Instance, api_version: u32, debug_utils: bool) -> Self {
        // SAFETY: by the caller's promise.
        let raw = unsafe { ash::Instance::load(entry.static_fn(), instance) };
        Self(Arc::new(Shared::new(entry.clone(), raw, api_version, debug_utils)))
    }

    /// Takes the validation layer's warnings and errors since the last call.
    pub fn take_validation_messages(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.0.messages))
    }

    /// The loader.
    pub fn entry(&self) -> &ash::Entry {
        &self.0.entry
    }

    /// The instance's handle and functions.
    pub fn raw(&self) -> &ash::Instance {
        &self.0.raw
    }

    pub(super) fn has_function(&self, name: &CStr) -> bool {
        // SAFETY: the instance is alive.
        unsafe { self.0.entry.get_instance_proc_addr(self.0.raw.handle(), name.as_ptr()) }.is_some()
    }
}

impl Shared {
    fn new(entry: ash::Entry, raw: ash::Instance, api_version: u32, debug_utils: bool) -> Self {
        let (messenger, messages) = Default::default();
        Self { entry, raw, api_version, owned: false, debug_utils, messenger, messages }
    }

    fn listen(&mut self) -> Result<()> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION)
            .pfn_user_callback(Some(keep_message))
            .user_data(std::ptr::from_ref(&*self.messages).cast_mut().cast());
        let debug = ext::debug_utils::Instance::new(&self.entry, &self.raw);
        // SAFETY: the extension is on, and `drop` destroys the messenger before it frees the messages.
        self.messenger = unsafe { debug.create_debug_utils_messenger(&info, None) }.named("the debug messenger")?;
        Ok(())
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: every device holds a clone of the instance, so none is left.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                ext::debug_utils::Instance::new(&self.entry, &self.raw)
                    .destroy_debug_utils_messenger(self.messenger, None);
            }
            if self.owned {
                self.raw.destroy_instance(None);
            }
        }
    }
}

fn load_vulkan() -> Result<ash::Entry> {
    let others = if cfg!(target_os = "macos") { macos_libraries() } else { vec![] };
    // SAFETY: the system's loader is trusted, and `Shared` keeps it loaded for as long as the instance lives.
    unsafe {
        ash::Entry::load().or_else(|error| {
            let found = others.iter().find_map(|path| ash::Entry::load_from(path).ok());
            found.ok_or_else(|| Error::NoDriver(error.to_string()))
        })
    }
}

/// macOS has no Vulkan of its own, and does not search where the Vulkan SDK, Homebrew and MacPorts put theirs. MoltenVK
/// also works with no loader, but then has no layers, so it comes last.
fn macos_libraries() -> Vec<PathBuf> {
    let sdk = std::env::var_os("VULKAN_SDK").map(PathBuf::from);
    let prefixes = sdk.into_iter().chain(["/opt/homebrew", "/usr/local", "/opt/local"].map(PathBuf::from));
    let names = ["lib/libvulkan.1.dylib", "lib/libMoltenVK.dylib"];
    names.iter().flat_map(|name| prefixes.clone().map(move |prefix| prefix.join(name))).collect()
}

unsafe extern "system" fn keep_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    /// Bounds the memory of a program that never takes its messages.
    const MAX_MESSAGES: usize = 256;
    /// GPU-assisted validation's remarks on its own settings and speed.
    const ABOUT_THE_LAYER: [&CStr; 2] = [c"WARNING-Setting-Limit-Adjusted", c"GPUAV-Compile-time-general-buffer"];
    // SAFETY: the layer passes valid data, and `messages` is the box that `listen` registered.
    let (id, text, messages) =
        unsafe { ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let text = text.unwrap_or_default().to_string_lossy().into_owned();
    // Loaders older than the driver ask a device for the instance's functions, and the layer complains of them.
    if text.contains("which is an instance level function") || id.is_some_and(|id| ABOUT_THE_LAYER.contains(&id)) {
        return vk::FALSE;
    }
    tracing::error!("{text}");
    let mut messages = lock(messages);
    if messages.len() < MAX_MESSAGES {
        messages.push(text);
    }
    vk::FALSE
}

pub(super) fn has_extension(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}
