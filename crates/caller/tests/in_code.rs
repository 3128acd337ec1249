//! Requirements and layers that a program builds, and refusals that it tells apart.
#![cfg(test)]

use agent_descriptor_caller::{
    Job, Layer, LayerError, Layers, Reason, Requirements, Statement,
    checker::{
        Options,
        model::{Map, Promise, SettingValue, Timestamp},
    },
    meets, refusal, resolve,
};
use testkit::members::original;

#[test]
fn requirements_that_are_built_are_those_that_are_parsed() {
    let mut built = Requirements::new();
    built.promises = [Promise::NoTraining, Promise::NoHumanReading].into();
    let text = br#"{"promises": ["no_training", "no_human_reading"]}"#;
    assert_eq!(built, Requirements::parse(None, text, &Options::new()).unwrap());

    let report = meets(&original(), &built, None, Timestamp::UNIX_EPOCH).report;
    assert!(report.find(&refusal::REQUIREMENT_NOT_STATED).is_some());
    assert!(report.find(&refusal::REQUIREMENT_NOT_MET).is_none());
}

#[test]
fn layers_that_are_built_keep_the_rules_of_the_file() {
    let mut locking = Statement::new();
    locking.values = Map::from_iter([("pages", SettingValue::from(10))]).into();
    locking.locks = ["pages".to_owned()].into();
    let mut layers = Layers::default();
    assert_eq!(
        layers.set(Layer::Person, locking.clone()),
        Err(LayerError::MayNotLock(Layer::Person))
    );
    assert_eq!(layers.set(Layer::Author, Statement::new()), Err(LayerError::Author));
    layers.set(Layer::Team, locking).unwrap();

    let mut job = Job::default();
    (job.layers, job.set) = (layers, vec![("pages".into(), "3".into())]);
    assert_eq!(resolve(&original(), &job).answer.unwrap().refusals[0].reason, Reason::Locked);
}
