"""The form keeps what was chosen and typed, whatever is chosen next."""

from playwright.sync_api import expect

from cli.table.browsing import YOUR_MOVE, choose, forgive_refusals, sit_down, switch
from ohhell_cli.table.save_format import parse_saved
from ohhell_env import make_rules


def chosen(page, name):
    return page.locator(f"#form [name={name}] option:checked")


def only_match(page, saves):
    page.wait_for_selector(YOUR_MOVE)  # until then the bots move, and each move is a second file for a moment
    (file,) = saves.iterdir()
    return parse_saved(file.read_text())


def test_agents_teams_and_a_formula_outlast_the_seating_and_the_players(open_page, url, saves):
    page = open_page(url, animated=True)
    choose(page, "teams", "2 pairs, partner opposite")
    page.locator("[name=partner-1]").select_option("greedy")
    choose(page, "teams", "2 pairs, partner after you")
    assert [chosen(page, name).text_content() for name in ("partner-1", "opponent-1")] == ["greedy", "random"]

    page.get_by_text("House rules", exact=True).click()
    page.get_by_label("Or score by a formula").press_sequentially("7 - off")
    choose(page, "num_players", "5")
    expect(chosen(page, "scoring")).to_have_text("By your formula")
    choose(page, "num_players", "6")
    expect(chosen(page, "teams")).to_have_text("2 teams of 3, partners after you")
    sit_down(page)
    match = only_match(page, saves)
    assert (match.position.game.rules.teams, match.position.game.rules.scoring) == ((0, 0, 0, 1, 1, 1), "7 - off")
    assert match.labels == ("human", "greedy", *["random"] * 4)


def test_a_refused_formula_stays_and_sit_down_says_why(open_page, url, saves, errors):
    page = open_page(url, animated=True)
    rules, formula = page.get_by_text("House rules", exact=True), page.get_by_label("Or score by a formula")
    rules.click()
    formula.fill("bid +")
    formula.press("Enter")
    page.get_by_role("button", name="Dismiss").click()
    choose(page, "num_players", "5")
    page.get_by_role("button", name="Dismiss").click()
    rules.click()
    page.get_by_role("button", name="Sit down").click()
    expect(formula).to_be_focused()
    expect(formula).to_have_value("bid +")
    expect(page.locator("#notice:visible")).to_contain_text("formula")
    formula.fill("bid + 1")
    sit_down(page)
    assert only_match(page, saves).position.game.rules.scoring == "bid + 1"
    forgive_refusals(errors)


def test_each_click_turns_a_switch_and_the_command_lines_seating_can_be_chosen_again(open_page, serve):
    page = open_page(serve(rules=make_rules("wizard", num_players=6, teams=[0, 1, 0, 2, 2, 1])), animated=True)
    choose(page, "teams", "None")
    choose(page, "teams", "As on the command line")
    expect(chosen(page, "teams")).to_have_text("As on the command line")

    page.get_by_text("House rules", exact=True).click()
    hook, leader = "may not make the bids add up", "binds only a dealer who leads"
    for label, turned_on in [(hook, ["hook"]), (leader, ["hook", "hook_leader_only"]), (hook, []), (hook, ["hook"])]:
        switch(page, label)
        assert page.locator("#form input:checked").evaluate_all("(all) => all.map((box) => box.name)") == turned_on
