//! A lock file that is read is written in a form that stays as it is, and that holds the same pins.
#![no_main]

use agent_descriptor_pins::Lock;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(lock) = Lock::parse(Lock::FILE, bytes) else { return };
    let Ok(text) = lock.to_text() else { return };
    let again = Lock::parse(Lock::FILE, text.as_bytes()).unwrap();
    assert_eq!(again.to_text().unwrap(), text);
    for name in lock.names() {
        assert!(lock.agrees_on(name, &again));
        assert_eq!(lock.get(name).is_ok(), again.get(name).is_ok());
    }
});
