use super::*;

fn among(variables: &[(&str, &str)]) -> Secrets {
    Secrets::among(
        variables
            .iter()
            .map(|&(name, value)| (name.into(), value.into())),
    )
}

#[test]
fn a_name_is_judged_by_its_words() {
    let is_hidden =
        |name| among(&[(name, "0123456789abcdef")]).hide("0123456789abcdef") != "0123456789abcdef";
    for name in [
        "SECRET_KEY_BASE",
        "API_KEY_PROD",
        "PGPASSWORD",
        "MYSQL_PWD",
        "DB_PASS",
        "x-api-key",
        "apiKey",
        "GITHUB_PAT",
        "TOKEN2",
        "npm_config__authToken",
        "SLACK_WEBHOOK_URL",
        "AWS_BEARER_TOKEN_BEDROCK",
    ] {
        assert!(is_hidden(name), "{name}");
    }
    for name in [
        "EDITOR",
        "PATH",
        "GIT_AUTHOR_EMAIL",
        "KEYBOARD",
        "TOKEN_URL",
        "SSH_AUTH_SOCK",
        "GIT_CONFIG_KEY_0",
        "MAX_THINKING_TOKENS",
        "authorizationMode",
    ] {
        assert!(!is_hidden(name), "{name}");
    }
}

#[test]
fn secrets_inside_a_value_are_found() {
    let secrets = among(&[
        ("DATABASE_URL", "postgres://app:s3cr%40t-word@db/app"),
        ("REMOTE", "https://host/mcp?api_key=q1w2e3r4t5&page=2"),
        ("SQL", "Server=db;Password=Tr0ub4dor;"),
        (
            "SIGNING_KEY",
            "-----BEGIN KEY-----\nMIIEvQIBADANBgkq\n-----END KEY-----",
        ),
        ("API_SECRET", "quoted\"0123456789"),
    ]);
    assert_eq!(
        secrets.hide(
            r#"s3cr@t-word q1w2e3r4t5 Tr0ub4dor +MIIEvQIBADANBgkq quoted\"0123456789 db/app"#
        ),
        "[hidden: DATABASE_URL] [hidden: REMOTE] [hidden: SQL] +[hidden: SIGNING_KEY] [hidden: API_SECRET] db/app"
    );
}

#[test]
fn words_paths_templates_and_commands_stay_readable() {
    let key_file = std::env::temp_dir().join("keys/deploy-2027");
    let key_file = key_file.to_str().unwrap();
    let secrets = among(&[("DB_PASSWORD", "postgres"), ("DEPLOY_KEY", key_file)]);
    let text = format!(
        "postgres {key_file} pg://$USER:${{PASS}}@db http://a:$(reboot)@b http://host:80/a@b"
    );
    assert_eq!(secrets.hide(&text), text);
}

#[test]
fn a_configuration_loses_only_the_values_of_its_secrets() {
    for (written, shown) in [
        (
            r#"{"apiKey": "k\"1", "model": "m""#,
            r#"{"apiKey": "[hidden: apiKey]", "model": "m""#,
        ),
        (
            "  Authorization: Bearer abc\n",
            "  Authorization: Bearer [hidden: Authorization]\n",
        ),
        (
            "env = { GH_TOKEN = 'abc' }",
            "env = { GH_TOKEN = '[hidden: GH_TOKEN]' }",
        ),
        (
            r#"["--token", "abc", "-v"]"#,
            r#"["--token", "[hidden: token]", "-v"]"#,
        ),
    ] {
        assert_eq!(hide_in_configuration(written), shown);
    }
    let harmless =
        "description: Rotates the key: always\ntoken: ${TOKEN}\nauth: true\nkey = \"\"\n";
    assert_eq!(hide_in_configuration(harmless), harmless);
}

#[test]
fn a_stream_shows_what_the_whole_text_would_however_it_is_split() {
    let secrets = among(&[
        ("Authorization", "Bearer sk-0123456789ab"),
        ("LONGER_KEY", "sk-0123456789ab-and-more"),
        ("URL", "redis://:p4ssw0rd99@cache"),
    ]);
    let text = "é sk-0123456789ab, sk-0123456789ab-and-more pg://me:pw@db: redis://:p4ssw0rd99@cache sk-01";
    let whole = "é [hidden: Authorization], [hidden: LONGER_KEY] pg://me:[hidden: password]@db: \
                 redis://:[hidden: URL]@cache sk-01";
    assert_eq!(secrets.hide(text), whole);
    let characters: Vec<_> = text.chars().collect();
    for length in 1..=characters.len() {
        let (mut filter, mut shown) = (StreamFilter::default(), String::new());
        for piece in characters.chunks(length) {
            shown += &filter.push(&secrets, &String::from_iter(piece));
        }
        assert_eq!(shown + &filter.finish(&secrets), whole, "{length}");
    }
}

#[test]
fn a_stream_that_stops_inside_a_secret_does_not_show_its_start() {
    let (secrets, mut filter) = (
        among(&[("API_KEY", "sk-0123456789ab")]),
        StreamFilter::default(),
    );
    assert_eq!(filter.push(&secrets, "It is sk-0123456789"), "It is ");
    assert_eq!(filter.finish(&secrets), "[hidden: API_KEY]");
}
