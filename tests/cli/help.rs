use crate::scratch::Scratch;

#[test]
fn every_command_has_an_example_and_is_completed() {
    let scratch = Scratch::new();
    let help = scratch.run("--help").succeeded().stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands = Vec::from_iter(
        listed.filter_map(|line| line.split_whitespace().next()).filter(|it| *it != "help"),
    );
    assert!(commands.contains(&"generate"), "{help}");
    let scripts = ["bash", "zsh", "fish", "PowerShell"]
        .map(|shell| scratch.run(&format!("completions {shell}")));
    for command in commands {
        let help = scratch.run(&format!("{command} --help")).succeeded().stdout;
        assert!(
            help.split_once("Example").is_some_and(|(_, examples)| examples.contains(command)),
            "{help}"
        );
        assert!(scripts.iter().all(|script| script.stdout.contains(command)), "{command}");
    }
}
