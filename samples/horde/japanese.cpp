// Horde and the ready-made menus in Japanese. The translation is a model's, and no native speaker has checked it.

#include "view_parts.hpp"

namespace horde {
namespace {

// clang-format off
constexpr std::pair<std::string_view, std::string_view> in_japanese[] = {
    {"Play", "プレイ"}, {"Play online", "オンラインで遊ぶ"}, {"Load", "ロード"}, {"Save", "セーブ"},
    {"Options", "オプション"}, {"Quit", "終了"}, {"Paused", "一時停止"}, {"The game goes on", "ゲームは進行中です"},
    {"Resume", "再開"}, {"Leave", "退出"}, {"Back to the title", "タイトルに戻る"},
    {"Leave this game?", "このゲームをやめますか？"}, {"End the game for everyone?", "全員のゲームを終了しますか？"},
    {"Yes", "はい"}, {"No", "いいえ"}, {"Back", "戻る"}, {"Cancel", "キャンセル"}, {"Slot", "スロット"},
    {"Empty", "空き"}, {"The game is saved.", "セーブしました。"},
    {"Replace this save?", "このセーブに上書きしますか？"}, {"Language", "言語"}, {"Full screen", "フルスクリーン"},
    {"Window", "ウィンドウ"}, {"Quality", "画質"}, {"Automatic", "自動"}, {"Low", "低"}, {"Medium", "中"},
    {"High", "高"}, {"Volume", "音量"}, {"Music", "音楽"}, {"Effects", "効果音"}, {"Controls", "操作設定"},
    {"Reset", "初期設定に戻す"}, {"None", "なし"}, {"Press a key", "キーを押してください"},
    {"Press a button", "ボタンを押してください"}, {"Your name", "名前"}, {"Password", "パスワード"},
    {"Open to the network", "ネットワークに公開"}, {"Host", "ホストする"}, {"Address", "アドレス"},
    {"Join", "参加する"}, {"Looking for the server", "サーバーを探しています"},
    {"To host: without a password, only this machine can join.", "ホスト：パスワードがない場合、このマシンからしか参加できません。"},
    {"To join: the host's address, such as 192.168.1.5:7777.", "参加：ホストのアドレスを入力します（例 192.168.1.5:7777）。"},
    {"Shift", "シフト"},
    {"Keyboard and mouse", "キーボードとマウス"}, {"Delete", "削除"}, {"Done", "完了"},
    {"Hold the keep, alone or with three friends", "ひとりで、または三人の仲間とともに、押し寄せる大群から砦を守り抜け"},
    {"Mouse speed", "マウス感度"}, {"Lobby", "ロビー"}, {"Computer", "コンピューター"}, {"Gamepad", "ゲームパッド"},
    {"Keys or gamepad", "キーボードかゲームパッド"}, {"Ready", "準備完了"}, {"Not ready", "準備中"},
    {"Start", "開始"}, {"Menu", "メニュー"}, {"Players here", "この画面の人数"},
    {"The computer fills the seats", "空席はコンピューターが担当"}, {"The horde", "大群の規模"}, {"Small", "小"},
    {"Large", "大"}, {"Vast", "特大"}, {"Blue", "青"}, {"Gold", "金"}, {"Violet", "紫"}, {"Teal", "青緑"},
    {"The keep has fallen", "砦は陥落した"}, {"in wave {}", "第{}波"}, {"Your best yet", "自己ベスト！"},
    {"Your best is {}", "自己ベスト：{}"}, {"Again", "もう一度"}, {"Forward", "前進"}, {"Backward", "後退"},
    {"Left", "左"}, {"Right", "右"}, {"Fire", "射撃"}, {"Grenade", "手榴弾"}, {"Jump", "ジャンプ"},
    {"Next weapon", "武器切替"}, {"Medkit", "救急箱"}, {"Door", "扉"}, {"First boon", "強化 1"},
    {"Second boon", "強化 2"}, {"Third boon", "強化 3"}, {"Look left", "左を向く"}, {"Look right", "右を向く"},
    {"Look up", "上を向く"}, {"Look down", "下を向く"}, {"WAVE {}", "第{}波"}, {"PEACE", "平和"},
    {"{} have arrived", "{}体が到着"}, {"{} attacking", "{}体が襲撃中"}, {"{} points", "{}点"},
    {"{} slain", "{}体撃破"}, {"from {}", "{}から"}, {"They come from {}", "{}から敵が来る"}, {"all sides", "四方"},
    {"the south", "南"}, {"the west", "西"}, {"the east", "東"}, {"the north", "北"},
    {"The keep holds", "砦を守り抜いた"}, {"A warlord leads them", "魔将が現れた"}, {"Warlord", "魔将"},
    {"HELP", "救助！"}, {"You are down, until a friend stands by you", "倒れた。仲間がそばに来るのを待とう"},
    {"The door is broken", "扉は壊れている"}, {"{}: open the door", "{}：扉を開ける"},
    {"{}: shut the door", "{}：扉を閉める"}, {"bullets", "弾薬"}, {"grenades", "手榴弾"}, {"medkits", "救急箱"},
    {"Choose a boon", "強化を選ぼう"}, {"Rifle", "小銃"}, {"Shotgun", "散弾銃"}, {"Flamer", "火炎砲"},
    {"Lance", "光の槍"}, {"A weapon that clears a doorway", "入口を一掃する武器"},
    {"A weapon that burns all before you", "前方を焼き払う武器"},
    {"A weapon whose beam nothing stops", "すべてを貫く光線の武器"}, {"Heavy shot", "重い弾"},
    {"Half as much damage again", "ダメージが五割増える"}, {"Quick hands", "早撃ち"},
    {"Fire a fifth faster", "連射が二割速くなる"}, {"Long shot", "貫通弾"},
    {"Shots go through two more", "さらに二体を貫通する"}, {"Stout heart", "強い心臓"},
    {"25 more health", "体力が25増える"}, {"Light boots", "軽い靴"}, {"Run a tenth faster", "足が一割速くなる"},
    {"Black powder", "黒色火薬"}, {"Wider blasts, and a full pouch", "爆風が広がり、手榴弾を補充"},
    {"Second wind", "不屈"}, {"Each kill heals a little", "敵を倒すたびに少し回復"},
};
// clang-format on

}  // namespace

shoal::MenuLanguage japanese() {
    shoal::MenuLanguage language{"日本語 (Japanese)"};
    for (const auto& [english, translated] : in_japanese) language.translations.emplace(english, translated);
    return language;
}

}  // namespace horde
