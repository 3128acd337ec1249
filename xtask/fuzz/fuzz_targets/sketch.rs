//! Whatever is typed, completion, hover and the outline stay inside it.
#![no_main]

use agent_descriptor_assist::Sketch;
use agent_descriptor_checker::Edition;
use agent_descriptor_projections::DocumentKind;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let sketch = Sketch::of(text.as_bytes());
    let offset = text.find('|').unwrap_or(text.len());
    let kind = sketch.kind("agent.json").unwrap_or(DocumentKind::Descriptor);
    let offered = sketch.complete(offset, kind, Edition::LATEST);
    assert!(text.get(offered.start..offset).and(text.get(offset..offered.end)).is_some());
    if let Some(hover) = sketch.hover(offset, kind, Edition::LATEST) {
        assert!(text.get(hover.start..hover.end).is_some());
    }
    assert!(sketch.outline().into_iter().all(|symbol| text.get(symbol.span).is_some()));
});
