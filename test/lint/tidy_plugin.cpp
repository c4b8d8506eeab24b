// The project's own checks for clang-tidy. scripts/tidy builds and loads them.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using namespace clang;
using namespace clang::ast_matchers;
using namespace clang::tidy;

// Reports nothing, but keeps the other checks out of system headers. They would spend most of their
// time there, on findings that clang-tidy then discards.
class SkipSystemHeaders : public ClangTidyCheck {
 public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(MatchFinder* finder) override {
    finder->addMatcher(translationUnitDecl(), this);
  }

  // The translation unit is matched before the walk through its declarations begins.
  void check(const MatchFinder::MatchResult& match) override {
    context_ = match.Context;
    std::vector<Decl*> ours;
    for (Decl* declaration : context_->getTranslationUnitDecl()->decls()) {
      const SourceLocation place = declaration->getLocation();
      if (place.isValid() && !match.SourceManager->isInSystemHeader(place)) {
        ours.push_back(declaration);
      }
    }
    context_->setTraversalScope(ours);
  }

  // The analyzer comes next, and follows calls into those headers.
  void onEndOfTranslationUnit() override {
    context_->setTraversalScope({context_->getTranslationUnitDecl()});
  }

 private:
  ASTContext* context_ = nullptr;
};

// PostgreSQL raises errors by longjmp, which skips destructors. So no local, parameter or temporary
// in src/pg may have one to run.
class Destructors : public ClangTidyCheck {
 public:
  using ClangTidyCheck::ClangTidyCheck;

  void registerMatchers(MatchFinder* finder) override {
    const auto beside_postgresql = isExpansionInFileMatching("/(src/pg|test/lint)/");
    finder->addMatcher(cxxBindTemporaryExpr(beside_postgresql).bind("temporary"), this);
    finder->addMatcher(varDecl(hasLocalStorage(), beside_postgresql).bind("variable"), this);
  }

  void check(const MatchFinder::MatchResult& match) override {
    const auto* variable = match.Nodes.getNodeAs<VarDecl>("variable");
    if (variable && !variable->needsDestruction(*match.Context)) return;
    const SourceLocation place = variable ? variable->getBeginLoc()
                                          : match.Nodes.getNodeAs<Expr>("temporary")->getBeginLoc();
    diag(match.SourceManager->getExpansionLoc(place), "an error would skip this destructor");
  }
};

class Module : public ClangTidyModule {
 public:
  void addCheckFactories(ClangTidyCheckFactories& checks) override {
    checks.registerCheck<SkipSystemHeaders>("shortcode-skip-system-headers");
    checks.registerCheck<Destructors>("shortcode-destructors");
  }
};

const ClangTidyModuleRegistry::Add<Module> kRegistration("shortcode", "shortcode's own checks");

}  // namespace
