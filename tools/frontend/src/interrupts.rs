//! Cleans up on Ctrl-C and other signals that end a program without running its destructors.

use anyhow::{Context, Result};
use pluvia_assets::abandon_drafts;

/// Installs a handler that deletes half-written files, and then lets the signal end the program as usual.
pub fn leave_no_drafts() -> Result<()> {
    listen().context("cannot listen for Ctrl-C")
}

#[cfg(unix)]
fn listen() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // Under `nohup` a program outlives its terminal.
    let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    let wait = move || {
        for signal in signals.forever() {
            // The signal is raised again, since a shell stops its script only if the signal itself ended the program.
            abandon_drafts(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(wait).map(drop)
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "only the C library tells how a signal is handled")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills in the present one.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "the `ctrlc` crate returns from this handler before it has cleaned up")]
fn listen() -> std::io::Result<()> {
    use windows_sys::Win32::Foundation::{STATUS_CONTROL_C_EXIT, TRUE};
    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

    /// When the console is closed, Windows ends the program as soon as this returns.
    extern "system" fn handle(_event: u32) -> windows_sys::core::BOOL {
        abandon_drafts(|| std::process::exit(STATUS_CONTROL_C_EXIT));
        TRUE
    }
    // SAFETY: the handler lasts as long as the program, and Windows calls it on a thread of its own.
    if unsafe { SetConsoleCtrlHandler(Some(handle), TRUE) } == 0 {
        Err(std::io::Error::last_os_error())
    } else {
        Ok(())
    }
}
